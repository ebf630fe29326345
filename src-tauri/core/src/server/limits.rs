//! Bounds on what callers can take from a worker: connections, time and memory. Anyone may call, signed or not.

use axum::{
    Router,
    body::{Bytes, HttpBody, to_bytes},
    extract::{ConnectInfo, Request},
    http::StatusCode,
    serve::Listener,
};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use parking_lot::Mutex;
use std::{
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

/// A quarter of the 1,024 open files that a process usually gets. The store and the rails need the rest.
const CONNECTIONS_MAX: usize = 256;
/// When all places are taken, a connection that has had no reply for this long gives its place up.
const PLACE_KEPT_FOR: Duration = Duration::from_millis(500);
/// For a request's headers, and then for its body.
const PATIENCE: Duration = Duration::from_secs(10);
const HEADER_BYTES_MAX: usize = 32 << 10;
const BODY_BYTES_MAX: usize = 1 << 20;
/// Nearly every webhook is smaller than this. Of larger bodies, only a few are read at a time.
const SMALL_BODY_BYTES: u64 = 64 << 10;
static LARGE_BODIES: Semaphore = Semaphore::const_new(16);
/// How long a stop waits for callers that keep their request open.
const LAST_REPLIES: Duration = Duration::from_secs(5);

struct Place {
    task: JoinHandle<()>,
    last_served: Arc<Mutex<Instant>>,
}

/// `axum::serve` takes any number of connections, and waits for each for ever.
pub(super) async fn serve(mut listener: TcpListener, router: Router, stop: &CancellationToken) {
    let mut places = Vec::new();
    let accepting = async {
        loop {
            let (socket, caller) = Listener::accept(&mut listener).await;
            make_room(&mut places).await;
            let last_served = Arc::new(Mutex::new(Instant::now()));
            let task =
                tokio::spawn(converse(socket, caller, router.clone(), last_served.clone(), stop.clone()));
            places.push(Place { task, last_served });
        }
    };
    stop.run_until_cancelled(accepting).await;
    drop(listener);
    _ = timeout(LAST_REPLIES, futures::future::join_all(places.iter_mut().map(|place| &mut place.task)))
        .await;
    places.iter().for_each(|place| place.task.abort());
}

/// Silent callers would otherwise keep everyone else waiting behind them. A webhook that is cut off is sent again.
async fn make_room(places: &mut Vec<Place>) {
    loop {
        places.retain(|place| !place.task.is_finished());
        let idle = places.iter().map(|place| place.last_served.lock().elapsed()).zip(0..);
        match idle.max().filter(|_| places.len() >= CONNECTIONS_MAX) {
            None => return,
            Some((idle, index)) if idle >= PLACE_KEPT_FOR => {
                let Place { task, .. } = places.swap_remove(index);
                task.abort();
                _ = task.await;
            }
            Some(_) => sleep(PLACE_KEPT_FOR / 50).await,
        }
    }
}

async fn converse(
    socket: TcpStream,
    caller: SocketAddr,
    router: Router,
    last_served: Arc<Mutex<Instant>>,
    stop: CancellationToken,
) {
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(ConnectInfo(caller));
        let (reply, last_served) = (router.call(request), last_served.clone());
        async move { reply.await.inspect(|_| *last_served.lock() = Instant::now()) }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(HEADER_BYTES_MAX);
    let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(socket), service));
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}

/// A request's whole body, or the status with which to refuse it.
pub(super) async fn body(request: Request) -> Result<Bytes, StatusCode> {
    let (size, too_large) = (request.body().size_hint(), StatusCode::PAYLOAD_TOO_LARGE);
    let reading = async {
        let is_small = size.upper().is_some_and(|bytes| bytes <= SMALL_BODY_BYTES);
        let _turn = if is_small { None } else { LARGE_BODIES.acquire().await.ok() };
        to_bytes(request.into_body(), BODY_BYTES_MAX).await.map_err(|_| too_large)
    };
    timeout(PATIENCE, reading).await.unwrap_or(Err(StatusCode::REQUEST_TIMEOUT))
}
