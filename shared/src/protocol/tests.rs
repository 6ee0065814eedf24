//! Properties of the encodings. Whole exchanges are tested with a host and a session.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::flight::{Axis, Controls, Flight, Heading};
use crate::geometry::{Torus, Vec2};
use crate::rock::{Rock, Shape};
use crate::rules::{Collisions, Mode, Rules};
use crate::state::Id;
use crate::time::Tick;
use crate::trajectory::Trajectory;

fn largest_arena() -> Torus {
    Torus::new(65_536.0, 65_536.0)
}

fn vector(range: std::ops::Range<f64>) -> impl Strategy<Value = Vec2> {
    (range.clone(), range).prop_map(|(x, y)| Vec2::new(x, y))
}

fn through_the_wire(mut snapshot: Snapshot) -> Snapshot {
    let mut bytes = Vec::new();
    snapshot.encode(&mut bytes);
    Snapshot::decode(&bytes).unwrap().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_pilots_own_ship_arrives_to_the_last_bit(pos in vector(0.0..65_536.0), vel in vector(-2e4..2e4), heading in 0.0..360.0, timers in (0..=15_u16, 0..=300_u16, 0..=180_u16)) {
        let mut flight = Flight::new(largest_arena(), pos, vel, Heading::from_degrees(heading));
        (flight.laser_in, flight.hyperspace_in, flight.shield) = timers;
        let own = Some(OwnShip { flight, alive: true, jump_to: pos.floor() });
        prop_assert_eq!(through_the_wire(Snapshot { own, ..Snapshot::default() }).own, own);
    }

    #[test]
    fn a_rock_arrives_to_the_last_bit(pos in vector(0.0..65_536.0), vel in vector(-2e4..2e4), spin in -60.0..60.0, radius in 1.0..1e3, seed: u32, seeded: bool, age in 0..1_u64 << 40) {
        let (now, mut shape) = (Tick(age + 9), Shape::seeded(seed, radius));
        if !seeded {
            shape = Shape::given(seed, &shape.outline);
        }
        let mut rock = Rock::new(Id(age), Trajectory::new(largest_arena(), pos, vel, Tick(0)), spin, shape);
        rock.redirect(Trajectory::new(largest_arena(), pos, vel, Tick(9)));
        let rocks = vec![(rock.id, WireRock::new(&rock, now))];
        let (id, wire) = &through_the_wire(Snapshot { rocks, ..Snapshot::default() }).rocks[0];
        prop_assert_eq!(wire.rock(*id, now).unwrap(), rock);
    }

    #[test]
    fn another_ship_arrives_within_a_tenth_of_a_unit(viewer in vector(0.0..65_536.0), offset in vector(-Origin::REACH..Origin::REACH), thrust in -1..=1_i8) {
        let (torus, origin) = (largest_arena(), Origin::near(viewer));
        let sent = OtherShip { pos: torus.wrap(viewer + offset), thrust, shielded: true, warps: 9, ..OtherShip::default() };
        let got = OtherShip::unpack(sent.pack(torus, origin), torus, origin);
        prop_assert!(torus.distance(sent.pos, got.pos) < 0.1);
        prop_assert_eq!(OtherShip { pos: sent.pos, ..got }, sent);
    }

    #[test]
    fn inputs_arrive_as_they_were_sent(keys in prop::collection::vec((-1..=1_i8, -1..=1_i8, any::<[bool; 3]>()), 0..=MAX_INPUTS_PER_PACKET), tick: u32) {
        let controls = keys.into_iter().map(|(thrust, turn, [fire, hyperspace, invincible])| {
            Controls { thrust: Axis::new(thrust.into()), turn: Axis::from_hundredths(turn * 37), fire, hyperspace, invincible, ..Controls::NONE }.for_wire(false)
        });
        let sent = InputPacket { sequence: 7, acks: None, newest: ShortTick::of(Tick(tick.into())), controls: controls.collect() };
        let mut bytes = Vec::new();
        sent.encode(&mut bytes);
        prop_assert_eq!(InputPacket::decode(&bytes), Ok(Some(sent)));
    }

    #[test]
    fn a_short_tick_is_read_right_across_a_wrap(near in 40_000..1_u64 << 50, ahead in -32_000..32_000_i64) {
        let tick = Tick(near.saturating_add_signed(ahead));
        prop_assert_eq!(ShortTick::of(tick).near(Tick(near)), tick);
    }

    #[test]
    fn a_stream_may_be_cut_anywhere(text in ".{0,400}", piece in 1..40_usize) {
        let sent = [ToServer::Say(text), ToServer::Follow(Id(70_000)), ToServer::Hello(Hello::default())];
        let (mut bytes, mut reader, mut got) = (Vec::new(), FrameReader::new(MAX_TO_SERVER_BYTES), Vec::new());
        for message in &sent {
            message.encode(&mut bytes);
        }
        for chunk in bytes.chunks(piece) {
            reader.push(chunk);
            while let Some((tag, body)) = reader.next_frame().unwrap() {
                got.extend(ToServer::decode(tag, body).unwrap());
            }
        }
        prop_assert_eq!(got, sent);
    }
}

#[test]
fn what_a_later_release_adds_is_skipped() {
    let mut sent = Snapshot { following: Some(Id(3)), ..Snapshot::default() };
    let mut bytes = Vec::new();
    sent.encode(&mut bytes);
    codec::put_frame(&mut bytes, 200, "a part that is yet to be invented");
    assert_eq!(Snapshot::decode(&bytes), Ok(Some(sent)));
    assert_eq!(ToClient::decode(200, b"?"), Ok(None));
    assert_eq!(ToClient::decode(4, &[3, 99, 99]), Ok(Some(ToClient::Left(Id(3)))));
}

#[test]
fn a_later_kind_of_blip_is_shown_as_a_rock() {
    let Ok(Some(ToClient::Radar(blips))) = ToClient::decode(9, &[1, 7, 99, 0, 0]) else { panic!() };
    assert_eq!((blips[0].id, blips[0].kind), (Id(7), BlipKind::Rock));
}

#[test]
fn a_later_servers_rules_are_read_as_far_as_they_are_known() {
    let decode = |json: &str| {
        let mut body = Vec::new();
        codec::put(&mut body, json);
        ToClient::decode(1, &body)
    };
    let mut known = Rules { mode: Mode::Waves, ..Rules::default() };
    known.pursuer.max_speed = 77.0;
    let later =
        r#"{"mode":"race","comets":{"count":3},"pursuer":{"planner":"oracle","max_speed":77}}"#;
    assert_eq!(decode(later), Ok(Some(ToClient::Rules(known.clone().into()))));
    known.rocks.collisions = Collisions::Bounce;
    let roomier = r#"{"rocks":{"count":99999,"collisions":"bounce"},"saucer":{"count":5000},
        "pursuer":{"depth":128,"max_speed":77.0}}"#;
    assert_eq!(decode(roomier), Ok(Some(ToClient::Rules(known.into()))));
    assert!(matches!(decode(r#"{"arena":{"width":0}}"#), Err(DecodeError::Rules(_))));
    assert!(matches!(decode(&" ".repeat(20_000)), Err(DecodeError::TooLong { .. })));
}

#[test]
fn every_kind_of_event_comes_back_from_the_wire() {
    use crate::pilot::{Aim, Cause, Event};

    struct Everywhere;
    impl Places for Everywhere {
        fn own_ship(&self) -> Option<Id> {
            Some(Id(1))
        }
        fn place_of(&self, _: Id) -> Option<Vec2> {
            Some(Vec2::ONE)
        }
        fn radius_of(&self, _: Id) -> Option<f64> {
            Some(9.0)
        }
        fn beam(&self, _: Id, _: Option<Id>) -> Option<[Vec2; 2]> {
            Some([Vec2::ONE; 2])
        }
    }
    // Each sample leads to the next, so a new kind does not compile until it is in the chain.
    let ([a, b, c], at) = ([1, 2, 3].map(Id), Vec2::ONE);
    let next = |event: &Event| match event {
        Event::Laser { .. } => Some(Event::broke(a, vec![b, c], at, 9.0)),
        Event::Break { .. } => Some(Event::shot(a, b, Aim::Exact, at)),
        Event::Shot { .. } => Some(Event::merge([a, b], c)),
        Event::Merge { .. } => Some(Event::smash(a, b)),
        Event::Smash { .. } => Some(Event::downed(a, b, at)),
        Event::Downed { .. } => Some(Event::death(a, Cause::Pursuer, b, at)),
        Event::Death { .. } => Some(Event::spawn(a)),
        Event::Spawn { .. } => Some(Event::jump(a, at, at)),
        Event::Jump { .. } => Some(Event::score(a, 50, at)),
        Event::Score { .. } => Some(Event::lunge(a, Some(b), at, Vec2::X)),
        Event::Lunge { .. } => Some(Event::stun(a, b, at)),
        Event::Stun { .. } => Some(Event::rescue(a, b, at)),
        Event::Rescue { .. } => Some(Event::impact(a, 9, at)),
        Event::Impact { .. } => Some(Event::pickup(a, b, crate::pilot::Item::Pulse, at)),
        Event::Pickup { .. } | Event::End { .. } | Event::Round { .. } => None,
    };
    for event in std::iter::successors(Some(Event::laser(a, at, at, Some(b))), next) {
        assert_eq!(NetEvent::of(&event).unwrap().with_age(2).event(&Everywhere), Some(event));
    }
}
