//! The settings, and the keys.

use super::{Context, Page, Turn, back_button};
use crate::input::{Action, Bindings, Device};
use crate::reach::Reach;
use crate::render::Quality;
use crate::screens::menu::{Alternative, Form};

const QUALITIES: [Alternative<Quality>; 2] = [
    (Quality::Normal, "Normal", "Smooth on any computer."),
    (Quality::High, "High", "More glow and more debris, for a computer with a graphics card."),
];
const FRAME_LIMIT_HINT: &str = "The most frames in a second. Fewer spare a laptop's battery.";
const FRAME_LIMITS: [Alternative<u16>; 4] = [
    (30, "30", FRAME_LIMIT_HINT),
    (60, "60", FRAME_LIMIT_HINT),
    (144, "144", FRAME_LIMIT_HINT),
    (360, "360", FRAME_LIMIT_HINT),
];

pub(super) fn fill(form: &mut Form, context: &mut Context) -> Option<Turn> {
    let has_keys = context.device != Device::Touch;
    let controls =
        has_keys && form.button("Controls", "See and change every key and gamepad button.");
    context.name_field(form);
    let settings = &mut context.profile.settings;
    form.slider("Volume", &mut settings.volume, "How loud the game is.");
    form.slider("Music", &mut settings.music, "How loud the music of a campaign or a hunt is.");
    form.toggle("Mute", &mut settings.muted, "Silences the game, and keeps the volume.");
    form.toggle("Fullscreen", &mut settings.fullscreen, "Fills the screen.");
    form.choice("Effects", &mut settings.effects.quality, &QUALITIES);
    if *context.reach == Reach::Desktop {
        form.choice("Frame limit", &mut settings.frame_limit, &FRAME_LIMITS);
    }
    form.toggle("Screen shake", &mut settings.effects.shake, "Explosions jolt the view.");
    form.toggle("Flashes", &mut settings.effects.flashes, "Explosions flash, and warnings blink.");
    if has_keys {
        let hint = "A turn by key starts gently, so that a tap moves your aim a little.";
        form.toggle("Fine aim", &mut settings.fine_aim, hint);
        form.toggle(
            "Key hints",
            &mut settings.key_hints,
            "The main keys, along the foot of a game.",
        );
    }
    back_button(form).or(controls.then_some(Turn::Open(Page::Controls)))
}

pub(super) fn fill_controls(form: &mut Form, context: &mut Context) -> Option<Turn> {
    let keys = &mut context.profile.settings.keys;
    for action in Action::all() {
        if let Some(loser) = form.keys(action, keys, context.layout) {
            context.toasts.tell(format!("That was taken from \"{}\"", loser.label()));
        }
    }
    if form.button("Restore defaults", "Puts every key and button back as it was at first.") {
        *keys = Bindings::default();
        context.toasts.tell("The default keys are back");
    }
    back_button(form)
}
