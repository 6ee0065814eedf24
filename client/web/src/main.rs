//! Ejecta in a browser: the game's platform, on the page in `page/`. `bundle` builds both.

#[cfg(target_arch = "wasm32")]
mod desk;
#[cfg(target_arch = "wasm32")]
mod network;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(target_arch = "wasm32")]
mod run;
#[cfg(target_arch = "wasm32")]
mod sound;
#[cfg(target_arch = "wasm32")]
mod store;

fn main() {
    cfg_select! {
        target_arch = "wasm32" => run::start(),
        _ => eprintln!("this program runs in a browser: client/web/bundle builds it"),
    }
}
