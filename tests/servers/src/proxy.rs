//! A TCP proxy whose connections can be cut. With several targets it is a load balancer.

use std::sync::{Arc, Mutex};

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

/// Passes connections on to ports on loopback.
pub struct Proxy {
    /// The port for clients.
    pub port: u16,
    targets: Arc<Mutex<Vec<u16>>>,
    cut: Arc<Notify>,
}

impl Proxy {
    /// Each new connection goes to the next of these ports.
    pub async fn to(targets: Vec<u16>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let proxy = Self { port, targets: Arc::new(Mutex::new(targets)), cut: Arc::default() };
        let (targets, cut) = (proxy.targets.clone(), proxy.cut.clone());
        tokio::spawn(async move {
            loop {
                if let Ok((client, _)) = listener.accept().await {
                    let mut targets = targets.lock().unwrap();
                    tokio::spawn(relay(client, targets[0], cut.clone()));
                    targets.rotate_left(1);
                }
            }
        });
        proxy
    }

    /// Sends new connections elsewhere, as a changed DNS name does. Open ones stay as they are.
    pub fn retarget(&self, targets: Vec<u16>) {
        *self.targets.lock().unwrap() = targets;
    }

    /// Closes every open connection.
    pub fn cut(&self) {
        self.cut.notify_waiters();
    }
}

async fn relay(mut client: TcpStream, target: u16, cut: Arc<Notify>) -> std::io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", target)).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    tokio::select! {
        copied = tokio::io::copy_bidirectional(&mut client, &mut server) => copied.map(drop),
        () = cut.notified() => Ok(()),
    }
}
