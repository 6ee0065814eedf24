//! One frame in an open window: events in, triangles out.

use std::net::IpAddr;

use macroquad::input::show_mouse;

use crate::app::{App, Environment};
use crate::input::EventSource;
use crate::platform::Desk;
use crate::render::{Canvas, GraphicsError, window_pixels};
use crate::screens::Page;

pub struct Window {
    desk: Box<dyn Desk>,
    source: EventSource,
    canvas: Canvas,
    fullscreen: bool,
    pointer: bool,
    prompts: bool,
    /// While a page shows them.
    own_addresses: Option<Vec<IpAddr>>,
}

impl Window {
    pub fn new(desk: Box<dyn Desk>, fullscreen: bool) -> Window {
        let (source, canvas) = (EventSource::new(desk.keyboard_probe()), Canvas::new());
        Window {
            desk,
            source,
            canvas,
            fullscreen,
            pointer: true,
            prompts: false,
            own_addresses: None,
        }
    }

    /// `seconds` have passed since the last.
    pub fn frame(&mut self, app: &mut App, seconds: f64) -> Result<(), GraphicsError> {
        let Window { desk, source, canvas, own_addresses, .. } = self;
        canvas.begin_legibly(window_pixels(), desk.least_scale());
        while let Some(answer) = desk.poll_answer() {
            app.hear_answer(answer, canvas);
        }
        let events = source.poll(&mut **desk, |pixels| canvas.to_units(pixels));
        let lan_games = desk.find_games(matches!(app.page(), Some(Page::Join(_))));
        *own_addresses = matches!(app.page(), Some(Page::Host(_)))
            .then(|| own_addresses.take().unwrap_or_else(|| desk.own_addresses()));
        let environment = Environment {
            layout: source.layout(),
            lan_games: lan_games.as_deref(),
            own_addresses: own_addresses.as_deref().unwrap_or_default(),
        };
        app.frame(&events, environment, seconds, canvas);
        canvas.present()?;

        on_change(&mut self.fullscreen, app.settings().fullscreen, |on| desk.set_fullscreen(on));
        on_change(&mut self.pointer, app.wants_pointer(), show_mouse);
        let prompt = app.prompt();
        on_change(&mut self.prompts, prompt.is_some(), |_| desk.set_prompt(prompt.as_ref()));
        app.errands.drain(..).for_each(|errand| desk.ask(errand));
        Ok(())
    }
}

fn on_change(known: &mut bool, wanted: bool, apply: impl FnOnce(bool)) {
    if std::mem::replace(known, wanted) != wanted {
        apply(wanted);
    }
}
