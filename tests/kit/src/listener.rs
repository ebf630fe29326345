//! Stands in for a chat's webhook or a dead man's switch, and keeps what it is sent.

use crate::server::Server;
use axum::{Router, http::Uri};
use std::sync::{Arc, Mutex};

pub struct Listener {
    heard: Arc<Mutex<Vec<(String, String)>>>,
    server: Server,
}

impl Listener {
    pub fn start() -> Self {
        let heard = Arc::<Mutex<Vec<_>>>::default();
        let keep = Arc::clone(&heard);
        let hear = async move |uri: Uri, body: String| keep.lock().unwrap().push((uri.to_string(), body));
        Self { heard, server: Server::start(Router::new().fallback(hear)) }
    }

    pub fn url(&self, path: &str) -> String {
        self.server.url() + path
    }

    pub fn set_reachable(&self, reachable: bool) {
        self.server.set_reachable(reachable);
    }

    /// The bodies that came to a path and query.
    pub fn heard(&self, path: &str) -> Vec<String> {
        self.heard.lock().unwrap().iter().filter(|(to, _)| to == path).map(|(_, body)| body.clone()).collect()
    }
}
