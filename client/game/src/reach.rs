//! Which games a player can get to.

#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    /// Any server, and one of their own.
    Desktop,
    /// Only the server that the page came from, if it came from one, by its address.
    Page(Option<String>),
}

impl Reach {
    /// The address of the server that the page came from.
    pub fn home(&self) -> Option<&str> {
        match self {
            Reach::Desktop => None,
            Reach::Page(address) => address.as_deref(),
        }
    }
}
