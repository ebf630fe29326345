//! Where the UI comes from: inside a release build, and from `ui/dist` in a debug build.

#[cfg(not(debug_assertions))]
pub fn context() -> tauri::Context {
    tauri::generate_context!()
}

#[cfg(debug_assertions)]
pub fn context() -> tauri::Context {
    tauri::generate_context!(assets = on_disk::Dist)
}

#[cfg(debug_assertions)]
mod on_disk {
    use std::borrow::Cow;
    use tauri::utils::assets::AssetKey;
    use tauri::utils::assets::AssetsIter;
    use tauri::utils::assets::CspHash;

    pub struct Dist;

    impl tauri::Assets<tauri::Wry> for Dist {
        fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
            let inside = Some(key.as_ref()).filter(|path| !path.contains(".."))?;
            std::fs::read(format!("{}/ui/dist{inside}", env!("CARGO_MANIFEST_DIR"))).ok().map(Cow::Owned)
        }

        fn iter(&self) -> Box<AssetsIter<'_>> {
            Box::new(std::iter::empty())
        }

        fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
            Box::new(std::iter::empty())
        }
    }
}
