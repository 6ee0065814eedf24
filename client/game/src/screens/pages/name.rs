//! Asks a player who has no name for one, before others see them.

use super::{Context, Request, Turn};
use crate::screens::menu::Form;

pub(super) fn is_needed(request: &Request, context: &Context) -> bool {
    matches!(request, Request::Host { .. } | Request::Join { .. } | Request::OpenRoom { .. })
        && context.profile.settings.name.trim().is_empty()
}

pub(super) fn fill(form: &mut Form, context: &mut Context, next: &Request) -> Option<Turn> {
    form.prose("So that your friends know you. You can change it in Settings.");
    if !(context.name_field(form) | form.button("Continue", "")) {
        return None;
    }
    // One who gives none keeps the default, and so is not asked again.
    let settings = &mut context.profile.settings;
    settings.name = settings.pilot_name();
    Some(Turn::Ask(next.clone()))
}
