//! Whole-system tests: hosts and sessions on a simulated link, and the real binaries.
