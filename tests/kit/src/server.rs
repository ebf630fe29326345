//! A loopback server on a thread of its own, so that it answers while a test blocks on a child process.

use axum::Router;
use std::{
    net::SocketAddr,
    sync::{Mutex, mpsc},
    thread::JoinHandle,
};
use tokio::{net::TcpSocket, sync::oneshot};

pub(crate) struct Server {
    address: SocketAddr,
    router: Router,
    port: Mutex<Port>,
}

enum Port {
    /// Bound without listening: connections are refused, and no other test can take the port.
    Refusing(TcpSocket),
    Serving(Serving),
    Free,
}

struct Serving {
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl Server {
    pub fn start(router: Router) -> Self {
        let socket = bound(([127, 0, 0, 1], 0).into());
        let address = socket.local_addr().unwrap();
        let server = Self { address, router, port: Mutex::new(Port::Refusing(socket)) };
        server.set_reachable(true);
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Going away also cuts every open connection.
    pub fn set_reachable(&self, reachable: bool) {
        let mut port = self.port.lock().unwrap();
        *port = match (std::mem::replace(&mut *port, Port::Free), reachable) {
            (Port::Refusing(socket), true) => Port::Serving(serve(socket, self.router.clone())),
            (Port::Serving(Serving { stop, thread }), false) => {
                drop(stop);
                thread.join().unwrap();
                Port::Refusing(bound(self.address))
            }
            (unchanged, _) => unchanged,
        };
    }
}

/// A child process that another test is just starting holds a copy of the old listener for a moment.
fn bound(address: SocketAddr) -> TcpSocket {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.set_nodelay(true).unwrap();
    for _ in 0..1000 {
        if socket.bind(address).is_ok() {
            return socket;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("{address} stays taken")
}

fn serve(socket: TcpSocket, router: Router) -> Serving {
    let (stop, stopped) = oneshot::channel();
    let (listening, is_listening) = mpsc::channel();
    let thread = std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            tokio::spawn(axum::serve(socket.listen(1024).unwrap(), router).into_future());
            listening.send(()).unwrap();
            // Dropping the sender is the signal.
            stopped.await.ok();
        });
    });
    is_listening.recv().unwrap();
    Serving { stop, thread }
}

/// Ends the connection without a reply, by unwinding its task. Unlike a panic, this prints nothing.
pub(crate) fn hang_up() -> ! {
    std::panic::resume_unwind(Box::new(()))
}
