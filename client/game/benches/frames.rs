//! Frames a second in a busy wave, in a real window: `cargo bench -p ejecta-game --bench frames`.
//!
//! Each frame steps the game once, draws it with the HUD, and shows it with no vertical sync.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use cpu_time::ProcessTime;
use ejecta_game::render::{Canvas, EffectSettings, Hud, Quality, Renderer, window_pixels};
use ejecta_session::scene::Scene;
use ejecta_shared::rules::{Mode, Rules};
use ejecta_shared::state::{Controller, RosterEntry};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::game::Game;
use macroquad::miniquad::conf::Platform;
use macroquad::prelude::{Conf, get_screen_data, next_frame};

const SEED: u64 = 1;
const PILOTS: [&str; 8] =
    ["Vega", "Altair", "Σείριος", "Денеб", "Rigel", "Mira", "Spica", "Capella"];
const FRAME_SECONDS: f32 = 1.0 / 60.0;
/// Time for the shaders to compile and the sky to fill with debris.
const WARM_UP_FRAMES: usize = 180;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 1280)]
    width: u16,
    #[arg(long, default_value_t = 720)]
    height: u16,
    /// How many frames to time
    #[arg(long, default_value_t = 1200, value_parser = clap::value_parser!(u16).range(1..))]
    frames: u16,
    /// Use the high quality setting
    #[arg(long)]
    high: bool,
    /// Play this wave of the campaign, with as full a field
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=12))]
    wave: Option<u32>,
    /// Save the last frame as a PNG file
    #[arg(long)]
    save: Option<PathBuf>,
    /// Passed by Cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let options = Options::parse();
    let conf = Conf {
        window_title: "Ejecta's frame benchmark".to_owned(),
        window_width: options.width.into(),
        window_height: options.height.into(),
        high_dpi: true,
        platform: Platform { swap_interval: Some(0), ..Platform::default() },
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, async move {
        if let Err(error) = run(&options).await {
            eprintln!("{error}");
            std::process::exit(1);
        }
    });
}

async fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let quality = if options.high { Quality::High } else { Quality::Normal };
    let mut show = Show::new(EffectSettings { quality, ..EffectSettings::default() }, options.wave);
    for _ in 0..WARM_UP_FRAMES {
        show.frame()?;
        next_frame().await;
    }
    let (mut times, mut rocks, mut hunters, mut events) = (Vec::new(), 0, 0, 0);
    let cpu = ProcessTime::now();
    for _ in 0..options.frames {
        let start = Instant::now();
        show.frame()?;
        next_frame().await;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        rocks += show.scene.world.rocks.len();
        hunters += show.scene.world.pursuers.len() + show.scene.world.saucers.len();
        events += show.scene.world.events.len();
    }
    let (cpu, frames) = (cpu.elapsed().as_secs_f64() * 1e3, f64::from(options.frames));
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / frames;
    let percentile = |percent: usize| times[times.len() * percent / 100];
    println!("{} pixels, {quality:?} quality, seed {SEED}, {frames} frames", window_pixels());
    let [rocks, hunters, events] = [rocks, hunters, events * 60].map(|sum| sum as f64 / frames);
    println!("{rocks:.0} rocks, {hunters:.1} saucers and pursuers, {events:.0} events/s");
    println!("{:.0} frames/s", 1e3 / mean);
    println!(
        "wall: mean {mean:.1} ms, median {:.1} ms, 99% {:.1} ms",
        percentile(50),
        percentile(99)
    );
    println!("CPU, all threads: {:.1} ms a frame", cpu / frames);
    if let Some(path) = &options.save {
        show.frame()?;
        get_screen_data().export_png(&path.to_string_lossy());
    }
    Ok(())
}

struct Show {
    game: Game,
    scene: Scene,
    effects: EffectSettings,
    canvas: Canvas,
    renderer: Renderer,
}

impl Show {
    /// Eight aces against a full field that never runs out, from when the pursuers arrive.
    fn new(effects: EffectSettings, wave: Option<u32>) -> Show {
        let mut rules =
            Rules::preset(wave.map_or(Mode::Waves, |_| Mode::Campaign), Default::default());
        rules.campaign.start = wave.unwrap_or(1);
        (rules.rocks.count, rules.rocks.refill) = (Some(40), true);
        (rules.saucer.count, rules.pursuer.count) = (Some(2), Some(2));
        rules.ship.lives = 99;
        let rules = Arc::new(rules);
        let mut game =
            Game::new(rules.clone(), SEED, &PILOTS.map(|name| (name, Controller::Pilot)));
        let mut scene = Scene { rules, ..Scene::default() };
        for (seat, ship) in (0..).zip(game.world().ships()) {
            let name = ship.name.clone();
            scene.roster.push(RosterEntry { ship: ship.id, name, seat, ..RosterEntry::default() });
        }
        scene.roster.iter().for_each(|entry| game.engage_autopilot(entry.ship, Skill::Ace));
        scene.you = Some(scene.roster[0].ship);
        while game.world().pursuers().is_empty() {
            game.step(&[]);
        }
        scene.round.seconds = game.world().tick().seconds_since(game.world().round().started);
        Show { game, scene, effects, canvas: Canvas::new(), renderer: Renderer::new() }
    }

    fn frame(&mut self) -> Result<(), Box<dyn Error>> {
        self.game.step(&[]);
        let (world, scene) = (self.game.world(), &mut self.scene);
        world.observe(&mut scene.world);
        scene.defence = world.round().defence.clone().map(Arc::new);
        scene.round.seconds += f64::from(FRAME_SECONDS);
        scene.round.rocks_left = world.rocks_left();
        for (entry, ship) in scene.roster.iter_mut().zip(world.ships()) {
            entry.tally = ship.tally;
        }
        self.canvas.begin(window_pixels());
        self.renderer.draw(&mut self.canvas, scene, FRAME_SECONDS, &self.effects, Hud::Shown);
        Ok(self.canvas.present()?)
    }
}
