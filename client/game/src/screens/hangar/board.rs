//! What is written round the hangar's arena: who is here, the next match, the link and the countdown.

use ejecta_session::scene::Scene;
use ejecta_shared::protocol::hangar::Attendee;
use ejecta_shared::rules::VIEW;
use ejecta_shared::time::Tick;
use macroquad::math::{Rect, Vec2, vec2};

use super::{Evening, colour_of, draw_tick, podium, ready_hint, with_own, words};
use crate::input::{Action, Device};
use crate::render::{Align, Canvas, Stroke, TextStyle, draw_emblem, palette};
use crate::screens::keycaps::{self, Legend, Look};
use crate::screens::style::{self, MARGIN};
use crate::screens::thumbs;

const PROMPT: Look = Look { size: 20.0, key: palette::WARNING, text: palette::TEXT };
/// Four units to a module, for most links to a room.
const CODE_SIDE: f32 = 148.0;
const COMPACT_CODE_SIDE: f32 = 112.0;
const TITLE_SHADE_WIDTH: f32 = 500.0;
/// The share of the window's height at which words stand just above the ring.
const ABOVE_RING: f32 = 0.64;

/// Where the three columns are. On an upright phone, the middle one is above the other two.
struct Columns {
    pilots: Rect,
    middle: Rect,
    link: Rect,
    line: f32,
}

impl Columns {
    fn of(canvas: &Canvas, device: Device) -> Columns {
        let size = canvas.size();
        let right = size.x - if device == Device::Touch { thumbs::ICON_SIDE + 6.0 } else { MARGIN };
        let (width, line) = if canvas.is_compact() { (180.0, 22.0) } else { (230.0, 27.0) };
        let (top, foot) = if canvas.is_narrow() { (130.0, 0.36) } else { (18.0, 0.64) };
        let pilots = Rect::new(MARGIN, top, width, size.y * foot - top);
        let side = size.x - right + if canvas.is_narrow() { 0.0 } else { width + 12.0 };
        let middle = Rect::new(side, 18.0, size.x - 2.0 * side, 0.0);
        Columns { pilots, middle, link: Rect { x: right - width, ..pilots }, line }
    }
}

impl Evening {
    pub(in crate::screens) fn draw_board(
        &self,
        canvas: &mut Canvas,
        scene: &Scene,
        legend: Legend,
    ) {
        let Columns { pilots, middle, link, line } = Columns::of(canvas, legend.device);
        self.draw_attendees(canvas, scene, pilots, line);
        self.draw_next_match(canvas, legend, middle);
        let top = self.draw_link(canvas, scene, legend, link) + 14.0;
        if let Some(last) = self.podium.as_ref().filter(|_| !canvas.is_narrow()) {
            let place = Rect { y: top, h: link.bottom() - top, ..link };
            let height = place.h.min(line * (last.evening.len() + 1) as f32);
            style::shade(canvas, Rect { h: height, ..place });
            podium::draw_tally(canvas, scene, last, &self.hangar.you.name, place, line);
        }
        match self.count {
            Some(count) => self.draw_countdown(canvas, count),
            None => self.draw_prompt(canvas, scene, legend),
        }
    }

    fn draw_attendees(&self, canvas: &mut Canvas, scene: &Scene, place: Rect, line: f32) {
        let (all, you) = (&self.hangar.attendees, &self.hangar.you);
        let mut rows: Vec<&Attendee> = all.iter().collect();
        rows.extend(all.iter().all(|it| it.id != you.id).then_some(you));
        let (count, room) = (rows.len(), (place.h / line - 1.0).max(2.0) as usize);
        let rows = with_own(rows, room - usize::from(count > room), |it| it.id == you.id);
        let mut row = Rect { h: line, ..place };
        let more = count - rows.len();
        let lines = 1 + rows.len() + usize::from(more > 0);
        style::shade(canvas, Rect { h: line * lines as f32, ..place });
        let heading = words::counted(self.ring().pilots, "pilot").to_uppercase();
        canvas.text(&heading, vec2(row.x, row.center().y), style::heading());
        for attendee in rows {
            row.y += line;
            self.draw_attendee(canvas, scene, attendee, row);
        }
        if more > 0 {
            let at = vec2(row.x + line, row.center().y + line);
            canvas.text(&format!("and {more} more"), at, style::small(palette::DIM));
        }
    }

    fn draw_attendee(&self, canvas: &mut Canvas, scene: &Scene, who: &Attendee, row: Rect) {
        let (colour, y) = (colour_of(scene, &who.name), row.center().y);
        let bold = who.id == self.hangar.you.id;
        if bold {
            canvas.fill(Rect { x: row.x - 6.0, w: row.w + 12.0, ..row }, colour.with_alpha(0.14));
        }
        let (mark, tag) = (vec2(row.right() - 8.0, y), TextStyle::new(13.0, palette::DIM));
        let word = match who.ship {
            None => "watching",
            Some(_) if who.idle => "idle",
            Some(_) => "",
        };
        let mut taken = canvas.text(word, vec2(row.right(), y), tag.align(Align::Right));
        if who.ship.is_some() {
            draw_emblem(canvas, vec2(row.x + 8.0, y + 1.0), 0.55, colour);
        }
        if word.is_empty() {
            taken = 16.0;
            if who.ready {
                draw_tick(canvas, mark);
            } else {
                canvas.circle(mark, 6.0, Stroke::new(palette::DIM, 1.2));
            }
        }
        if self.hangar.leader == Some(who.id) {
            let tag = TextStyle { colour: palette::WARNING, ..tag }.align(Align::Right);
            taken += 8.0 + canvas.text("leads", vec2(row.right() - taken - 8.0, y), tag);
        }
        let look = TextStyle { bold, ..TextStyle::new(0.72 * row.h, colour) };
        style::squeeze(
            canvas,
            &who.name,
            vec2(row.x + row.h, y),
            look,
            row.w - row.h - taken - 6.0,
        );
    }

    fn draw_next_match(&self, canvas: &mut Canvas, legend: Legend, place: Rect) {
        let heading = if self.room.is_main() {
            "HANGAR  ·  NEXT MATCH".to_owned()
        } else {
            format!("{} HANGAR  ·  NEXT MATCH", self.room.as_str().to_uppercase())
        };
        let offer = words::next_offer(&self.hangar);
        let about = match offer.and_then(words::turn_away_warning) {
            Some(warning) => (warning, style::small(palette::WARNING)),
            None => {
                (offer.map(|it| it.blurb.clone()).unwrap_or_default(), style::small(palette::DIM))
            }
        };
        let title = words::next_match(&self.hangar).to_uppercase();
        let mut y = place.y;
        let width = place.w.min(TITLE_SHADE_WIDTH);
        style::shade(canvas, Rect::new(place.center().x - width / 2.0, y + 12.0, width, 60.0));
        for (text, look) in [(heading, style::heading()), (title, style::title(palette::TEXT))] {
            let look = style::shrunk(canvas, &text, look.align(Align::Centre), place.w);
            canvas.text(&text, vec2(place.center().x, y + 12.0), look);
            y += 30.0;
        }
        if self.count.is_some() {
            return;
        }
        let look = about.1.align(Align::Centre);
        for line in canvas.wrap(&about.0, look, place.w).iter().take(2) {
            canvas.text(line, vec2(place.center().x, y + 13.0), look);
            y += 20.0;
        }
        if self.leads() {
            let hint = legend.hint(&[Action::Lead], "You lead: change the match, or start it");
            keycaps::draw_line(
                canvas,
                &[hint],
                y + 26.0,
                Look { text: palette::TEXT, ..Look::PLAIN },
            );
        }
    }

    /// Returns where it ends.
    fn draw_link(&self, canvas: &mut Canvas, scene: &Scene, legend: Legend, place: Rect) -> f32 {
        let mut at = vec2(place.right(), place.y + 12.0);
        canvas.text("INVITE FRIENDS", at, style::heading().align(Align::Right));
        at.y += 16.0;
        if let Some(code) = &self.code {
            let side = if canvas.is_compact() { COMPACT_CODE_SIDE } else { CODE_SIDE };
            code.draw(canvas, at - Vec2::X * side, side);
            point_out_hidden_ship(canvas, scene, Rect::new(at.x - side, at.y, side, side));
            at.y += side + 4.0;
        }
        let look = style::small(palette::TEXT).align(Align::Right);
        let (page, query) = self.link.split_at(self.link.find('?').unwrap_or(self.link.len()));
        for part in [page, query].into_iter().filter(|part| !part.is_empty()) {
            let width = canvas.measure(part, look).min(place.w);
            style::shade(canvas, Rect::new(at.x - width, at.y + 11.0, width, 2.0));
            style::squeeze(canvas, part, at + Vec2::Y * 11.0, look, place.w);
            at.y += 19.0;
        }
        let hint = legend.hint(&[Action::CopyLink], "copy the link");
        if hint.has_keys() {
            let width = hint.width(canvas, Look::QUIET);
            hint.draw(canvas, at + vec2(-width, 19.0), Look::QUIET);
            at.y += 32.0;
        }
        at.y
    }

    fn draw_countdown(&self, canvas: &mut Canvas, count: u32) {
        let (at, age) = (canvas.size() * vec2(0.5, 0.32), self.age.min(1.0));
        let size = if canvas.is_compact() { 64.0 } else { 104.0 };
        let wave = Stroke::new(palette::GOOD, 3.0).glow(10.0).faded(1.0 - age);
        canvas.halo(at, 1.3 * size, palette::GOOD.with_alpha(0.25));
        canvas.circle(at, size * (0.65 + 0.5 * age), wave);
        let look = TextStyle::new(size, palette::TEXT).bold().align(Align::Centre);
        canvas.text(&count.to_string(), at, look);
    }

    fn draw_prompt(&self, canvas: &mut Canvas, scene: &Scene, legend: Legend) {
        let share = if canvas.is_narrow() { 0.47 } else { ABOVE_RING };
        let (you, mut at) = (&self.hangar.you, canvas.size() * vec2(0.5, share));
        let look = style::body(palette::TEXT).align(Align::Centre);
        let wait = words::wait(&self.hangar, Tick(scene.world.tick));
        if !you.ready {
            let hint = ready_hint(legend, "Get ready, or fly into the ring");
            if hint.has_keys() {
                keycaps::draw_line(canvas, &[hint], at.y, PROMPT);
            } else {
                canvas.text("Tap Ready, or fly into the ring", at, look);
            }
            at.y -= 34.0;
        }
        if let Some(wait) = wait {
            let colour = if you.ready { palette::TEXT } else { palette::WARNING };
            let look =
                style::shrunk(canvas, &wait, TextStyle { colour, ..look }, 2.0 * at.x - MARGIN);
            canvas.text(&wait, at, look);
        }
    }
}

/// Nothing may be drawn on the code, so a ship that is behind it is shown beside it.
fn point_out_hidden_ship(canvas: &mut Canvas, scene: &Scene, code: Rect) {
    let Some(ship) = scene.you.and_then(|you| scene.world.ship(you)) else { return };
    // The hangar's arena is one view, and it does not pan.
    let zoom = (canvas.size() / vec2(VIEW.x as f32, VIEW.y as f32)).min_element();
    let offset = ship.pos - VIEW / 2.0;
    let at = canvas.size() / 2.0 + vec2(offset.x as f32, -offset.y as f32) * zoom;
    if code.contains(at) {
        let look = style::small(colour_of(scene, &ship.name)).bold().align(Align::Right);
        canvas.text("You →", vec2(code.x - 8.0, at.y), look);
    }
}
