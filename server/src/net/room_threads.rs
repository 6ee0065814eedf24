//! Each room on a thread of its own, so that the system spreads them over the cores, and one that
//! is slow, stuck or broken holds up neither another nor the sockets.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ejecta_room::{ClientId, Output, Room, RoomEvent, RoomStatus};
use ejecta_shared::protocol::RoomName;
use ejecta_shared::transport::Packet;
use ejecta_sim::world::World;
use tokio::sync::mpsc;

use crate::host::{RoomId, RoomRunner};

/// A second of the inputs of the most players.
const MAX_WAITING_ORDERS: usize = 65_536;
const TICKS_PER_STATUS: u64 = 15;
/// Counted in checks and not by the clock, so that a machine that was suspended loses no room.
const CHECKS_TO_BE_STUCK: u32 = 10;
const CHECKS_TO_BE_UNWELL: u32 = 3;

/// What goes on beside a room, on its thread.
pub trait Companion: Send {
    fn before_step(&mut self, world: &World);

    fn after_step(&mut self, world: &World, took: Duration);

    /// The room has nobody to run for.
    fn rest(&mut self);

    /// It may wait for a disk.
    fn finish(self: Box<Self>);
}

/// Given a room's name, and a number from 1 that no other room's thread has now.
pub type CompanionMaker = Box<dyn FnMut(&RoomName, usize) -> Box<dyn Companion> + Send>;

enum Order {
    Packet(Duration, ClientId, Packet),
    Run(Box<dyn FnOnce(&mut Room) + Send>),
    Close,
}

struct Report {
    room: RoomId,
    outputs: Vec<Output>,
    events: Vec<RoomEvent>,
    has_panicked: bool,
}

/// What any thread can see of a room.
pub struct RoomView {
    status: Mutex<Arc<RoomStatus>>,
    pub ticks: AtomicU64,
    pub busy_nanos: AtomicU64,
    orders: Mutex<Vec<Order>>,
    /// Since it last looked at its orders.
    checks_missed: AtomicU32,
}

impl RoomView {
    pub fn status(&self) -> Arc<RoomStatus> {
        lock(&self.status).clone()
    }

    pub fn is_well(&self) -> bool {
        self.checks_missed.load(Relaxed) < CHECKS_TO_BE_UNWELL
    }
}

/// The open rooms, for the page's list and the metrics.
#[derive(Clone, Default)]
pub struct Board(Arc<Mutex<BTreeMap<RoomId, Arc<RoomView>>>>);

impl Board {
    /// The main room first, even after it has been opened afresh.
    pub fn rooms(&self) -> Vec<Arc<RoomView>> {
        let mut rooms: Vec<_> = lock(&self.0).values().cloned().collect();
        rooms.sort_by_cached_key(|room| !room.status().name.is_main());
        rooms
    }
}

struct Worker {
    view: Arc<RoomView>,
    thread: JoinHandle<()>,
    number: usize,
}

impl Worker {
    fn order(&self, order: Order) {
        lock(&self.view.orders).push(order);
        self.thread.thread().unpark();
    }
}

pub struct RoomThreads {
    started: Instant,
    board: Board,
    make_companion: CompanionMaker,
    /// A thread that is stuck cannot be ended, so those count too.
    max_threads: usize,
    open: BTreeMap<RoomId, Worker>,
    closing: Vec<Worker>,
    reports: (mpsc::UnboundedSender<Report>, mpsc::UnboundedReceiver<Report>),
    outputs: VecDeque<Output>,
    events: VecDeque<(RoomId, RoomEvent)>,
    panicked: Vec<RoomId>,
}

impl RoomThreads {
    /// The rooms' time is that since `started`.
    pub fn new(
        started: Instant,
        board: Board,
        max_rooms: usize,
        companions: CompanionMaker,
    ) -> Self {
        let (open, closing, outputs, events, panicked) = Default::default();
        RoomThreads {
            started,
            board,
            make_companion: companions,
            max_threads: 2 * max_rooms + 1,
            open,
            closing,
            reports: mpsc::unbounded_channel(),
            outputs,
            events,
            panicked,
        }
    }

    /// Waits until a room has had something to say. Dropping the future loses nothing.
    pub async fn hear(&mut self) {
        if let Some(report) = self.reports.1.recv().await {
            self.file(report);
        }
        self.hear_the_rest();
    }

    pub fn hear_the_rest(&mut self) {
        while let Ok(report) = self.reports.1.try_recv() {
            self.file(report);
        }
    }

    pub fn has_panicked(&self) -> bool {
        !self.panicked.is_empty()
    }

    pub fn take_panicked(&mut self) -> Vec<RoomId> {
        std::mem::take(&mut self.panicked)
    }

    /// Call it once a second. Returns the rooms that have left their orders lying for too long.
    pub fn find_stuck(&mut self) -> Vec<RoomId> {
        let is_stuck = |view: &RoomView| {
            !lock(&view.orders).is_empty()
                && view.checks_missed.fetch_add(1, Relaxed) >= CHECKS_TO_BE_STUCK
        };
        self.open.iter().filter(|(_, it)| is_stuck(&it.view)).map(|(&id, _)| id).collect()
    }

    /// Closes every room, and returns what waits for their files.
    pub fn finish(&mut self) -> impl FnOnce() + Send + use<> {
        self.open.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| self.close(id));
        let mut workers = std::mem::take(&mut self.closing);
        workers.retain(|worker| worker.view.is_well());
        move || workers.into_iter().for_each(|worker| _ = worker.thread.join())
    }

    fn file(&mut self, Report { room, outputs, events, has_panicked }: Report) {
        self.outputs.extend(outputs);
        self.events.extend(events.into_iter().map(|event| (room, event)));
        self.panicked.extend(has_panicked.then_some(room));
    }
}

impl Drop for RoomThreads {
    fn drop(&mut self) {
        self.open.values().for_each(|worker| worker.order(Order::Close));
    }
}

impl RoomRunner for RoomThreads {
    fn open(&mut self, id: RoomId, room: Room) -> io::Result<()> {
        self.closing.retain(|worker| !worker.thread.is_finished());
        let is_free = |&number: &usize| {
            self.open.values().chain(&self.closing).all(|worker| worker.number != number)
        };
        let number = (1..=self.max_threads).find(is_free);
        let number = number.ok_or_else(|| io::Error::other("too many rooms are stuck"))?;
        let (status, (ticks, busy_nanos, orders, checks_missed)) =
            (room.status(), Default::default());
        let companion = (self.make_companion)(&status.name, number);
        let status = Mutex::new(status.into());
        let view = Arc::new(RoomView { status, ticks, busy_nanos, orders, checks_missed });
        let (started, reports) = (self.started, self.reports.0.clone());
        let task = RoomTask { id, room, started, companion, view: view.clone(), reports };
        let thread = thread::Builder::new().name(format!("room {number}")).spawn(|| task.run())?;
        lock(&self.board.0).insert(id, view.clone());
        self.open.insert(id, Worker { view, thread, number });
        Ok(())
    }

    fn close(&mut self, id: RoomId) {
        lock(&self.board.0).remove(&id);
        self.closing.extend(self.open.remove(&id).inspect(|worker| worker.order(Order::Close)));
    }

    /// It does not wake the room, which has no use for it before its next tick.
    fn handle_packet(
        &mut self,
        id: RoomId,
        now: Duration,
        from: ClientId,
        packet: &Packet,
    ) -> bool {
        let Some(worker) = self.open.get(&id) else { return true };
        let mut orders = lock(&worker.view.orders);
        let has_space = orders.len() < MAX_WAITING_ORDERS;
        orders.extend(has_space.then(|| Order::Packet(now, from, packet.clone())));
        has_space
    }

    fn run(&mut self, id: RoomId, job: impl FnOnce(&mut Room) + Send + 'static) {
        if let Some(worker) = self.open.get(&id) {
            worker.order(Order::Run(Box::new(job)));
        }
    }

    fn status(&self, id: RoomId) -> Option<Arc<RoomStatus>> {
        self.open.get(&id).map(|worker| worker.view.status())
    }

    fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    fn poll_event(&mut self) -> Option<(RoomId, RoomEvent)> {
        self.events.pop_front()
    }
}

struct RoomTask {
    id: RoomId,
    room: Room,
    started: Instant,
    companion: Box<dyn Companion>,
    view: Arc<RoomView>,
    reports: mpsc::UnboundedSender<Report>,
}

impl RoomTask {
    fn run(mut self) {
        if catch_unwind(AssertUnwindSafe(|| self.serve())).is_err() {
            // The scores may be whole, whatever else is not.
            let _ = catch_unwind(AssertUnwindSafe(|| self.room.report_scores()));
            self.report(true);
        }
        self.companion.finish();
    }

    fn serve(&mut self) {
        let mut orders = Vec::new();
        loop {
            std::mem::swap(&mut orders, &mut *lock(&self.view.orders));
            self.view.checks_missed.store(0, Relaxed);
            for order in orders.drain(..) {
                match order {
                    Order::Packet(now, from, packet) => self.room.handle_packet(now, from, &packet),
                    Order::Run(job) => {
                        job(&mut self.room);
                        self.publish_status();
                        self.report(false);
                    }
                    Order::Close => return,
                }
            }
            self.step();
            self.report(false);
            match self.room.next_step_at() {
                Some(due) => thread::park_timeout(due.saturating_sub(self.started.elapsed())),
                None => {
                    // This stops the room's clock, or it would count the wait for a pilot as a delay.
                    self.step();
                    self.publish_status();
                    self.companion.rest();
                    thread::park();
                }
            }
        }
    }

    fn step(&mut self) {
        let began = Instant::now();
        self.companion.before_step(self.room.world());
        if self.room.step_if_due(began - self.started) {
            let took = began.elapsed();
            self.companion.after_step(self.room.world(), took);
            self.view.busy_nanos.fetch_add(took.as_nanos() as u64, Relaxed);
            if self.view.ticks.fetch_add(1, Relaxed).is_multiple_of(TICKS_PER_STATUS) {
                self.publish_status();
            }
        }
    }

    fn publish_status(&self) {
        let status = self.room.status().into();
        *lock(&self.view.status) = status;
    }

    fn report(&mut self, has_panicked: bool) {
        let outputs: Vec<_> = std::iter::from_fn(|| self.room.poll_output()).collect();
        let events: Vec<_> = std::iter::from_fn(|| self.room.poll_event()).collect();
        if has_panicked || !outputs.is_empty() || !events.is_empty() {
            let _ = self.reports.send(Report { room: self.id, outputs, events, has_panicked });
        }
    }
}

/// Nothing that can panic is done under these locks.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
