//! Which games a player can get to.

#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    /// Any server, and one of their own.
    Desktop,
    /// Only the server that the page came from, if it came from one, by its address.
    Page(Option<String>),
}
