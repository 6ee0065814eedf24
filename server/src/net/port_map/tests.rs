//! These send no packet: their router is in memory. `.ci/router` tries a real one.

use std::cell::Cell;
use std::num::NonZeroU16;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::fault::Fault;
use super::mapping::{Grant, Port, Router, Transport};
use super::*;

const LOCAL: [u8; 4] = [192, 168, 1, 5];
const PUBLIC: [u8; 4] = [203, 0, 113, 7];

type Answer = fn(Port) -> Result<Grant, Fault>;

struct Mock {
    answer: Answer,
    calls: Sender<String>,
}

impl Router for Mock {
    fn add(&self, port: Port) -> Result<Grant, Fault> {
        let _ = self.calls.send(format!("+{port}"));
        (self.answer)(port)
    }

    fn remove(&self, port: Port) {
        let _ = self.calls.send(format!("-{port}"));
    }
}

fn grants(port: Port) -> Result<Grant, Fault> {
    Ok(Grant { outer_ip: PUBLIC.into(), outer_port: port.number, seconds: 600 })
}

fn ports(game: &str, web: Option<&str>) -> Result<Vec<Port>, String> {
    let sockets = Sockets { game: game.parse().unwrap(), web: web.map(|at| at.parse().unwrap()) };
    gateway::ports(sockets, LOCAL.into())
}

fn map(answers: &[Answer], calls: &Sender<String>) -> Result<Mapping, Fault> {
    let router = |&answer| Box::new(Mock { answer, calls: calls.clone() }) as Box<dyn Router>;
    Mapping::from_first(answers.iter().map(router), &ports("[::]:47", Some("[::]:47")).unwrap())
}

fn failure(answers: &[Answer]) -> (Fault, Vec<String>) {
    let (calls, made) = channel();
    (map(answers, &calls).err().unwrap(), made.try_iter().collect())
}

fn mapper(answer: Answer) -> (PortMapper, Receiver<String>) {
    let (calls, made) = channel();
    let ask = move |_: &dyn Fn() -> bool| map(&[answer], &calls).map_err(|it| format!("{it:?}"));
    (PortMapper::asking(ask).unwrap(), made)
}

fn next(calls: &Receiver<String>, count: usize) -> Vec<String> {
    calls.iter().take(count).collect()
}

#[test]
fn only_ports_that_the_router_can_reach_are_asked_for() {
    let named =
        |game, web| ports(game, web).unwrap().iter().map(Port::to_string).collect::<Vec<_>>();
    assert_eq!(named("0.0.0.0:1", Some("192.168.1.5:2")), ["TCP 2", "UDP 1"]);
    assert_eq!(named("[::]:1", Some("127.0.0.1:2")), ["UDP 1"]);
    assert_eq!(named("[::ffff:192.168.1.5]:1", None), ["UDP 1"]);
    assert!(ports("10.8.0.2:1", None).unwrap_err().contains("only on 10.8.0.2"));
}

#[test]
fn half_a_mapping_is_removed_and_anothers_port_is_left_alone() {
    let only_tcp: Answer =
        |port| if port.transport == Transport::Tcp { grants(port) } else { Err(Fault::Taken(47)) };
    let (fault, calls) = failure(&[only_tcp]);
    assert_eq!(fault, Fault::Taken(47));
    assert_eq!(calls, ["+TCP 47", "+UDP 47", "-TCP 47"]);
}

#[test]
fn another_number_is_given_back() {
    let (fault, calls) =
        failure(&[|port| Ok(Grant { outer_port: NonZeroU16::MAX, ..grants(port)? })]);
    assert_eq!(fault, Fault::Taken(47));
    assert_eq!(calls, ["+TCP 47", "-TCP 47"]);
}

#[test]
fn a_private_or_carriers_outer_address_is_no_way_in() {
    let (fault, calls) =
        failure(&[|port| Ok(Grant { outer_ip: [100, 64, 0, 9].into(), ..grants(port)? })]);
    assert!(fault.explain(&[], LOCAL.into()).contains("behind NAT, at 100.64.0.9"));
    assert_eq!(calls, ["+TCP 47", "-TCP 47"]);
    for inner in ["10.0.0.2", "172.31.0.2", "192.168.0.2", "100.127.9.9", "192.0.0.2", "0.0.0.0"] {
        assert!(!mapping::is_public(inner.parse().unwrap()), "{inner}");
    }
    for outer in ["100.63.0.1", "100.128.0.1", "172.32.0.1"] {
        assert!(mapping::is_public(outer.parse().unwrap()), "{outer}");
    }
}

#[test]
fn each_protocol_is_tried_and_a_refusal_says_more_than_silence() {
    let (silent, refuses): (Answer, Answer) = (|_| Err(Fault::NoAnswer), |_| Err(Fault::Refused));
    assert!(map(&[silent, refuses, grants], &channel().0).is_ok());
    let (fault, _) = failure(&[silent, refuses, silent]);
    let said = fault.explain(&ports("[::]:47", Some("[::]:47")).unwrap(), LOCAL.into());
    assert!(
        said.contains("refuses") && said.contains("TCP 47 and UDP 47 to 192.168.1.5"),
        "{said}"
    );
}

#[test]
fn nothing_is_asked_until_it_is_wanted() {
    let (mapper, calls) = mapper(grants);
    let handle = mapper.handle();
    drop(mapper);
    handle.set_open(true);
    assert_eq!((handle.status(), next(&calls, 1)), (MapStatus::Closed, vec![]));
}

#[tokio::test]
async fn a_mapping_goes_when_it_is_turned_off_and_when_the_server_ends() {
    let (mapper, calls) = mapper(grants);
    let mut handle = mapper.handle();
    handle.set_open(true);
    assert_eq!(handle.changed().await, Some(MapStatus::Open(PUBLIC.into())));
    handle.set_open(false);
    assert_eq!(handle.status(), MapStatus::Closed);
    assert_eq!(next(&calls, 4), ["+TCP 47", "+UDP 47", "-TCP 47", "-UDP 47"]);
    handle.set_open(true);
    assert_eq!(next(&calls, 2), ["+TCP 47", "+UDP 47"]);
    drop(mapper);
    assert_eq!(next(&calls, 3), ["-TCP 47", "-UDP 47"]);
}

#[test]
fn a_short_lease_is_renewed_with_no_gap() {
    let (mapper, calls) = mapper(|port| Ok(Grant { seconds: 1, ..grants(port)? }));
    mapper.handle().set_open(true);
    assert_eq!(next(&calls, 4), ["+TCP 47", "+UDP 47", "+TCP 47", "+UDP 47"]);
}

#[test]
fn a_renewal_that_goes_unanswered_keeps_the_lease_and_a_port_that_was_lost_is_left_alone() {
    thread_local!(static FAULT: Cell<Option<Fault>> = const { Cell::new(None) });
    let (calls, made) = channel();
    let mapping = map(&[|port| FAULT.get().map_or(grants(port), Err)], &calls).unwrap();
    FAULT.set(Some(Fault::NoAnswer));
    let mapping = mapping.renew(|| None).unwrap();
    FAULT.set(Some(Fault::Taken(47)));
    assert!(mapping.renew(|| None).is_none());
    assert_eq!(made.try_iter().skip(2).collect::<Vec<_>>(), ["+TCP 47", "+TCP 47", "-UDP 47"]);
}

#[test]
fn a_router_that_has_moved_is_found_again_and_its_new_mapping_is_not_removed() {
    thread_local!(static FAULT: Cell<Option<Fault>> = const { Cell::new(None) });
    let (calls, made) = channel();
    let old = map(&[|port| FAULT.get().map_or(grants(port), Err)], &calls).unwrap();
    FAULT.set(Some(Fault::NoAnswer));
    let _new = old.renew(|| map(&[grants], &calls).ok()).unwrap();
    assert_eq!(made.try_iter().skip(2).collect::<Vec<_>>(), ["+TCP 47", "+TCP 47", "+UDP 47"]);
}

#[test]
fn a_router_that_hangs_holds_up_neither_the_status_nor_the_end() {
    let ((asked, is_asked), (_never, answer)) = (channel(), channel::<String>());
    let hang = move |_: &dyn Fn() -> bool| {
        asked.send(()).unwrap();
        Err(answer.recv().unwrap_or_default())
    };
    let mapper = PortMapper::asking(hang).unwrap();
    mapper.handle().set_open(true);
    is_asked.recv().unwrap();
    assert_eq!(mapper.handle().status(), MapStatus::Asking);
    drop(mapper);
}

#[test]
fn a_server_on_loopback_looks_for_no_router() {
    let sockets = Sockets { game: "127.0.0.1:1".parse().unwrap(), web: None };
    // Not wanted, so that even a broken check would send nothing.
    assert!(gateway::map(sockets, &|| false).err().unwrap().contains("only on 127.0.0.1"));
}
