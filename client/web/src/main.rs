//! Ejecta in a browser: the game's platform, on the page in `page/`. `bundle` builds both.

cfg_select! {
    target_arch = "wasm32" => {
        mod desk;
        mod network;
        mod page;
        mod run;
        mod sound;
        mod store;

        fn main() {
            run::start();
        }
    }
    _ => {
        fn main() {
            eprintln!("this program runs in a browser: client/web/bundle builds it");
        }
    }
}
