//! A TCP proxy whose connections can be cut. With several targets it is a load balancer.

use std::sync::Arc;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

pub(super) struct Proxy {
    pub port: u16,
    cut: Arc<Notify>,
}

impl Proxy {
    pub(super) async fn to(targets: Vec<u16>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let proxy = Self { port: listener.local_addr().unwrap().port(), cut: Arc::default() };
        let cut = proxy.cut.clone();
        tokio::spawn(async move {
            for target in targets.into_iter().cycle() {
                if let Ok((client, _)) = listener.accept().await {
                    tokio::spawn(relay(client, target, cut.clone()));
                }
            }
        });
        proxy
    }

    pub(super) fn cut(&self) {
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
