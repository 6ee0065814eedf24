//! The listed rooms of the servers that a page shows, asked for again and again while it does.

use std::collections::BTreeMap;
use std::task::Poll;

use ejecta_session::remote::Address;
use ejecta_shared::protocol::RoomListing;

use crate::platform::RoomQuery;

const REFRESH_SECONDS: f64 = 4.0;
/// A server of the first release never answers, and logs each question as a refusal.
const RETRY_SECONDS: f64 = 30.0;
const PATIENCE_SECONDS: f64 = 5.0;
const MAX_ROOMS: usize = 32;

#[derive(Default)]
pub(crate) struct RoomLists {
    /// By address.
    servers: BTreeMap<String, Server>,
}

#[derive(Default)]
struct Server {
    rooms: Vec<RoomListing>,
    query: Option<Box<dyn RoomQuery>>,
    /// Until the query is given up, or the next is made.
    seconds_left: f64,
}

impl RoomLists {
    /// Empty unless that server has answered.
    pub fn of(&self, address: &str) -> &[RoomListing] {
        self.servers.get(address).map_or(&[], |server| &server.rooms)
    }

    /// Forgets every server that is not `wanted`.
    pub fn update(
        &mut self,
        seconds: f64,
        wanted: &[&str],
        mut ask: impl FnMut(Address) -> Box<dyn RoomQuery>,
    ) {
        self.servers.retain(|address, _| wanted.contains(&address.as_str()));
        for &address in wanted {
            self.servers.entry(address.to_owned()).or_default();
        }
        for (address, server) in &mut self.servers {
            server.seconds_left -= seconds;
            let is_due = server.seconds_left <= 0.0;
            match server.query.as_mut().map(|query| query.poll()) {
                Some(Poll::Ready(answer)) => *server = Server::answered(answer),
                Some(Poll::Pending) if is_due => *server = Server::answered(None),
                None if is_due => {
                    server.query = address.parse().ok().map(&mut ask);
                    server.seconds_left = PATIENCE_SECONDS;
                }
                _ => {}
            }
        }
    }
}

impl Server {
    fn answered(answer: Option<Vec<RoomListing>>) -> Server {
        let seconds_left = if answer.is_some() { REFRESH_SECONDS } else { RETRY_SECONDS };
        let rooms = answer.into_iter().flatten().take(MAX_ROOMS).collect();
        Server { rooms, query: None, seconds_left }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl RoomQuery for Poll<Option<Vec<RoomListing>>> {
        fn poll(&mut self) -> Poll<Option<Vec<RoomListing>>> {
            self.clone()
        }
    }

    /// How often a server that is wanted twice over is asked in 20 s, and what is then known of it.
    fn watch(answer: &Poll<Option<Vec<RoomListing>>>) -> (usize, RoomLists) {
        let (mut lists, mut asked) = (RoomLists::default(), 0);
        for _ in 0..40 {
            lists.update(0.5, &["mars:1", "mars:1", "no address"], |_| {
                asked += 1;
                Box::new(answer.clone())
            });
        }
        (asked, lists)
    }

    #[test]
    fn a_list_is_kept_fresh_and_short_and_only_while_it_is_wanted() {
        let (asked, mut lists) = watch(&Poll::Ready(Some(vec![RoomListing::default(); 256])));
        assert_eq!((asked, lists.of("mars:1").len()), (5, MAX_ROOMS));
        lists.update(60.0, &[], |_| unreachable!());
        assert_eq!(lists.of("mars:1"), []);
    }

    #[test]
    fn a_server_that_does_not_answer_is_not_pestered() {
        for answer in [Poll::Pending, Poll::Ready(None)] {
            assert_eq!(watch(&answer).0, 1);
        }
    }
}
