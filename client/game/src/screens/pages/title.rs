//! The first page: the story, the way to every other, the high scores and the self-test.

use ejecta_sim::self_test::Check;
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use super::rooms::{self, NewRoom};
use super::{Context, Page, Request, Turn};
use crate::reach::Reach;
use crate::render::{Align, Canvas, draw_logo, grouped, palette};
use crate::screens::menu::{Form, Menu};
use crate::screens::style::{self, COMPACT_MARGIN, MARGIN};

const STORY: [&str; 3] = [
    "An impact on Mars has thrown a cloud of rock toward Earth. Fly out and break it up.",
    "Saucers will shoot at you. Those who profit from the disaster have sent a pursuer:",
    "nothing harms it, and it always finds a way through.",
];
/// The height that the page is laid out in. A taller window has it in the middle.
const HEIGHT: f32 = 720.0;
const PANEL_TOP: f32 = 322.0;
const PANEL_WIDTH: f32 = 340.0;
const PADDING: f32 = 18.0;
const SCORE_LINE: f32 = 30.0;
/// The page that opens a room lists them all.
const MOST_ROOMS: usize = 4;
const COMPACT_ROOMS_HEIGHT: f32 = 282.0;

pub(super) fn fill(form: &mut Form, context: &Context) -> Option<Turn> {
    let game = context.profile.settings.game;
    let mut turn = None;
    let mut offer = |label, next| {
        if form.button(label, "") {
            turn = Some(next);
        }
    };
    let new_room = || Turn::Open(Page::NewRoom(NewRoom::new(context)));
    if let Some(address) = context.reach.home() {
        let join = |spectate| {
            Turn::Ask(Request::Join { address: address.to_owned(), password: None, spectate })
        };
        offer("Join the game", join(false));
        offer("Watch the game", join(true));
        offer("Open a room", new_room());
    }
    let is_desktop = *context.reach == Reach::Desktop;
    offer("Play solo", Turn::Open(Page::Solo));
    if is_desktop {
        offer("Host a game", Turn::Open(Page::Host(Default::default())));
        offer("Join a game", Turn::Open(Page::Join(Default::default())));
        offer("Open a room", new_room());
    } else {
        offer("Open a replay", Turn::Ask(Request::PickReplay));
    }
    if context.has_replay {
        offer("Watch last game", Turn::Ask(Request::WatchLastGame));
    }
    offer("High scores", Turn::Open(Page::Scores(game.mode, game.difficulty)));
    offer("Settings", Turn::Open(Page::Settings));
    if is_desktop {
        offer("Quit", Turn::Ask(Request::Quit));
    }
    turn.or(context.reach.home().and_then(|home| fill_rooms(form, context, home)))
}

fn fill_rooms(form: &mut Form, context: &Context, home: &str) -> Option<Turn> {
    let listed = rooms::known(context, home);
    if listed.is_empty() {
        return None;
    }
    form.begin_aside();
    form.heading("Rooms");
    let shown = if listed.len() > MOST_ROOMS { MOST_ROOMS - 1 } else { listed.len() };
    let mut turn = None;
    for (room, details) in &listed[..shown] {
        if form.card(room.as_str(), details.clone()) {
            turn = Some(rooms::join(home, room));
        }
    }
    if shown < listed.len() && form.card("More rooms…", format!("{} in all", listed.len())) {
        turn = Some(Turn::Open(Page::NewRoom(NewRoom::new(context))));
    }
    turn
}

pub(super) fn draw(canvas: &mut Canvas, menu: &mut Menu, context: &Context, seconds: f32) {
    if canvas.is_compact() {
        return draw_compact(canvas, menu, context, seconds);
    }
    let size = canvas.size();
    let (middle, top) = (size.x / 2.0, (size.y - HEIGHT) / 2.0);
    draw_logo(canvas, vec2(middle, top + 118.0), 560.0, seconds);
    let story = Rect::new(middle - PANEL_WIDTH, top + 216.0, 2.0 * PANEL_WIDTH, 68.0);
    style::shade(canvas, story);
    for (index, line) in STORY.into_iter().enumerate() {
        canvas.text(
            line,
            vec2(middle, story.center().y + 26.0 * (index as f32 - 1.0)),
            style::prose(),
        );
    }
    let height = menu.list_height(canvas, PANEL_WIDTH) + 2.0 * PADDING;
    let left = Rect::new(middle - PANEL_WIDTH - PADDING, top + PANEL_TOP, PANEL_WIDTH, height);
    canvas.panel(left, palette::ACCENT);
    menu.draw_list(canvas, style::inset(left, PADDING), context.device);
    let right = Rect { x: middle + PADDING, ..left };
    if menu.has_aside() {
        draw_rooms(canvas, menu, right);
    } else {
        draw_scores(canvas, right, context);
    }

    let (verdict, colour) = verdict(context.self_test);
    let version = concat!("v", env!("CARGO_PKG_VERSION"));
    let foot = Rect::new(MARGIN, size.y - 2.0 * MARGIN, size.x - 2.0 * MARGIN, 2.0 * MARGIN);
    style::pair(canvas, [&verdict, version], foot, [colour, palette::DIM].map(style::small));
}

/// The name, and the story or the rooms, are beside the menu, or above it. The high scores have their own page.
fn draw_compact(canvas: &mut Canvas, menu: &mut Menu, context: &Context, seconds: f32) {
    let whole = style::centred(canvas, vec2(900.0, canvas.size().y - 2.0 * COMPACT_MARGIN));
    let (banner, rest) = if canvas.size().x < canvas.size().y {
        let h = whole.h * 0.45;
        (Rect { h, ..whole }, Rect { y: whole.y + h, h: whole.h - h, ..whole })
    } else {
        let w = whole.w - PANEL_WIDTH - PADDING;
        (Rect { w, ..whole }, Rect { x: whole.x + w, w: whole.w - w, ..whole })
    };
    let (centre, width) = (banner.center(), banner.w - 2.0 * MARGIN);
    let (lift, share) = if menu.has_aside() { (160.0, 0.6) } else { (100.0, 0.85) };
    draw_logo(canvas, centre - vec2(0.0, lift), share * width, seconds);
    let (verdict, colour) = verdict(context.self_test);
    let foot = vec2(centre.x, whole.bottom() - PADDING);
    canvas.text(&verdict, foot, style::small(colour).align(Align::Centre));

    let height = rest.h.min(menu.list_height(canvas, PANEL_WIDTH) + 2.0 * PADDING);
    let corner = rest.center() - vec2(PANEL_WIDTH, height) / 2.0;
    let panel = Rect::new(corner.x, corner.y, PANEL_WIDTH, height);
    canvas.panel(panel, palette::ACCENT);
    menu.draw_list(canvas, style::inset(panel, PADDING), context.device);
    let below_logo = |lift, height| Rect::new(banner.x + MARGIN, centre.y - lift, width, height);
    if menu.has_aside() {
        return draw_rooms(canvas, menu, below_logo(102.0, COMPACT_ROOMS_HEIGHT));
    }
    let lines = canvas.wrap(&STORY.join(" "), style::prose(), width);
    let story = below_logo(10.0, 25.0 * lines.len() as f32);
    style::shade(canvas, story);
    for (index, line) in lines.iter().enumerate() {
        canvas.text(line, vec2(centre.x, story.y + 25.0 * (index as f32 + 0.5)), style::prose());
    }
}

fn draw_rooms(canvas: &mut Canvas, menu: &mut Menu, panel: Rect) {
    canvas.panel(panel, palette::DIM);
    menu.draw_aside(canvas, style::inset(panel, PADDING));
}

fn draw_scores(canvas: &mut Canvas, panel: Rect, context: &Context) {
    canvas.panel(panel, palette::DIM);
    let inside = style::inset(panel, PADDING);
    let game = context.profile.settings.game;
    let mut line = Rect { y: panel.y + PADDING, h: SCORE_LINE + 10.0, ..inside };
    let name = style::game_name(game.mode, game.difficulty);
    style::pair(
        canvas,
        ["HIGH SCORES", &name],
        line,
        [style::heading(), style::small(palette::DIM)],
    );
    line = Rect { y: line.bottom(), h: SCORE_LINE, ..line };
    let table = context.profile.scores().table(game.mode, game.difficulty);
    if table.is_empty() {
        let text = style::small(palette::DIM).align(Align::Centre);
        canvas.text("None yet. Set the first.", panel.center(), text);
    }
    let room = ((panel.bottom() - PADDING - line.y) / SCORE_LINE) as usize;
    for (index, round) in table.into_iter().take(room).enumerate() {
        style::ranked(canvas, index + 1, [&round.name, &grouped(round.score)], line);
        line.y += SCORE_LINE;
    }
}

pub(super) fn verdict(checks: &[Check]) -> (String, Color) {
    let failed: Vec<&str> =
        checks.iter().filter(|check| !check.passed).map(|check| check.name).collect();
    if failed.is_empty() {
        (format!("Self-test: all {} checks passed", checks.len()), palette::GOOD)
    } else {
        (format!("Self-test FAILED: {}", failed.join(", ")), palette::DANGER)
    }
}
