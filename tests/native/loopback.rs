//! A scripted server on a loopback port, for the `ptool` binary.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::Value as Json;

use crate::scripted::Scripted;

#[derive(Clone)]
pub struct Received {
    /// In lower case.
    pub head: String,
    pub body: Json,
}

pub struct Loopback {
    pub url: String,
    received: Arc<(Mutex<Vec<Received>>, Condvar)>,
}

impl Loopback {
    /// The script gets each request's body with its number, from 0.
    pub fn new(script: impl Fn(usize, &Json) -> Scripted + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}/v1", listener.local_addr().unwrap()),
            received: Arc::default(),
        };
        let received = Arc::clone(&server.received);
        thread::spawn(move || {
            let mut stalled = Vec::new();
            for (number, mut stream) in listener.incoming().flatten().enumerate() {
                let request = read(&stream);
                let scripted = script(number, &request.body);
                received.0.lock().unwrap().push(request);
                received.1.notify_all();
                match scripted {
                    Scripted::Responds(status, body) => {
                        _ = write!(
                            stream,
                            "HTTP/1.1 {status} Scripted\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                            body.len()
                        )
                    }
                    _ => stalled.push(stream),
                }
            }
        });
        server
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.0.lock().unwrap().clone()
    }

    pub fn count(&self) -> usize {
        self.received().len()
    }

    pub fn wait_for(&self, count: usize) {
        let (received, changed) = &*self.received;
        let waited =
            changed.wait_timeout_while(received.lock().unwrap(), Duration::from_secs(120), |it| {
                it.len() < count
            });
        assert!(!waited.unwrap().1.timed_out());
    }
}

fn read(stream: &TcpStream) -> Received {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).unwrap() > 2 {}
    let head = head.to_lowercase();
    let length = head
        .lines()
        .find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
    Received {
        body: serde_json::from_reader(reader.take(length.unwrap())).unwrap(),
        head,
    }
}
