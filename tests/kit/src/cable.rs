//! A way to a loopback server that can go silent, as a network does: nothing is refused, and nothing arrives.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{Arc, Condvar, Mutex},
    thread::spawn,
};

pub struct Cable {
    pub port: u16,
    silent: Arc<(Mutex<bool>, Condvar)>,
}

impl Cable {
    /// Its threads last as long as the test's process.
    pub fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let cable = Self { port: listener.local_addr().unwrap().port(), silent: Arc::default() };
        let silent = cable.silent.clone();
        spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(("127.0.0.1", port)) else { continue };
                for (from, to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
                    let silent = silent.clone();
                    spawn(move || carry(from, to, &silent));
                }
            }
        });
        cable
    }

    pub fn set_silent(&self, silent: bool) {
        *self.silent.0.lock().unwrap() = silent;
        self.silent.1.notify_all();
    }
}

fn carry(mut from: TcpStream, mut to: TcpStream, (silent, changed): &(Mutex<bool>, Condvar)) {
    let mut buffer = vec![0; 1 << 16];
    _ = to.set_nodelay(true);
    loop {
        let count = from.read(&mut buffer).unwrap_or(0);
        drop(changed.wait_while(silent.lock().unwrap(), |silent| *silent));
        if count == 0 || to.write_all(&buffer[..count]).is_err() {
            _ = to.shutdown(Shutdown::Both);
            return;
        }
    }
}
