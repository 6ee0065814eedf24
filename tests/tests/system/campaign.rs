//! `campaign` over a link: what a client is shown, its predicted pod, and the hangar's checkpoints.

use ejecta_shared::pilot::{Outcome, RockView};
use ejecta_shared::protocol::hangar::{HangarRequest, NextMatch};
use ejecta_shared::protocol::{Capabilities, Phase};
use ejecta_shared::rules::Difficulty;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_tests::{Moment, Table, rules};

use crate::{bad_link, keys};

#[test]
fn on_a_bad_link_a_client_is_shown_every_kind_of_rock_and_the_pickups_as_they_are() {
    let config = "mode = 'campaign'\ncampaign.wave = [{ rocks = 200, iron = 0.3, ice = 0.3, volatile = 0.2, \
                  impactors = 6, armour = 9, saucers = 3, boss = 'mothership' }]\nship.lives = 6";
    let mut table = Table::new(rules(config), 1);
    (0..3).for_each(|_| _ = table.join_autopilot(Skill::Ace, bad_link()));
    let (mut kinds, mut pickups, mut weapons) = (Vec::new(), 0, 0);
    table.watch(50.0, |table, moment| {
        let (world, seen) = (table.host.world(), &table.players[0].scene.world);
        for view in seen.rocks.iter().filter(|_| moment == Moment::Frame(0)) {
            let Some(index) = world.field().index_of(view.id) else { continue };
            let RockView { kind, part, impact_in, armour, .. } = *view;
            let truth = world.field().rocks()[index].traits;
            let shown = (kind, part, impact_in.is_some());
            assert_eq!(shown, (truth.kind, truth.part, truth.impact_at.is_some()));
            assert!((truth.armour..truth.armour + 20).contains(&armour));
            kinds.extend((!kinds.contains(&shown)).then_some(shown));
        }
        pickups += seen.pickups.iter().flatten().count();
        weapons += seen.ships.iter().filter(|ship| ship.weapon.is_some()).count();
    });
    assert!(kinds.len() == 7 && pickups > 0 && weapons > 0, "{kinds:?} {pickups} {weapons}");
}

#[test]
fn a_pod_answers_its_pilot_at_once_and_a_teammate_sees_it() {
    let config = "mode = 'campaign'\nplace.pursuer = [{ pos = [0, 0] }]\npursuer.max_speed = 300
                  campaign.wave = [{ rocks = 1, speed = 0, impactors = 0 }]";
    let mut table = Table::new(rules(config), 1);
    (0..2).for_each(|_| _ = table.join("Ada", bad_link()));
    let pod = loop {
        table.run(0.5);
        if let Some(pod) = (0..2).find(|&at| table.true_ship(at).gear.pod_since.is_some()) {
            break pod;
        }
        assert!(table.now.as_secs() < 30);
    };
    table.run(0.3);
    let shown =
        |table: &Table, to: usize| table.players[to].scene.world.pods.clone().unwrap()[0].clone();
    let before = shown(&table, pod).vel;
    table.players[pod].hold(keys(1.0, 0.0, false));
    table.run(0.05);
    assert!(shown(&table, pod).vel != before && table.true_ship(pod).flight.vel == before);
    assert_eq!(shown(&table, 1 - pod).id, table.players[pod].ship_id());
}

#[test]
fn again_takes_a_lost_campaign_up_from_its_checkpoint_and_a_leader_cannot_skip_ahead() {
    let config = "mode = 'campaign'\ncampaign.wave = [{ rocks = 0 }, \
                  { checkpoint = true, impactors = 60, armour = 200 }, { checkpoint = true }]";
    let mut table = Table::new(rules(config), 1);
    table.join_room("den", "Ada", Capabilities::of_this_release());
    let hangar = |table: &Table| table.players[0].session.server().hangar.clone().unwrap();
    let next = |first_wave| NextMatch {
        mode: "campaign".into(),
        difficulty: Difficulty::Normal,
        bots: Some(0),
        first_wave,
    };
    table.run(0.6);
    table.players[0].session.request(HangarRequest::Choose(next(3)));
    table.players[0].session.request(HangarRequest::Start);
    table.run(4.0);
    assert_eq!((hangar(&table).phase, table.players[0].scene.world.wave), (Phase::Playing, 1));
    while table.players[0].scene.round.outcome == Outcome::Open {
        table.run(1.0);
        assert!(table.now.as_secs() < 90);
    }
    table.run(8.0);
    let podium = hangar(&table);
    assert_eq!(
        (podium.phase, podium.next, podium.checkpoints),
        (Phase::Podium, next(2), vec![1, 2])
    );
    assert!(!table.players[0].session.server().podium.as_ref().unwrap().verdict.contains("Ada"));
    table.players[0].session.request(HangarRequest::Ready(true));
    table.run(6.0);
    let scene = &table.players[0].scene;
    assert!(scene.world.wave == 2 && scene.own_pilot().unwrap().tally.cheated);
}
