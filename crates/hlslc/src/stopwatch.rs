//! The times of the stages, for `-ftime-report`.

use std::time::{Duration, Instant};

pub struct Stopwatch {
    /// None if no report is wanted: some platforms have no clock.
    last: Option<Instant>,
    pub laps: Vec<(&'static str, Duration)>,
}

impl Stopwatch {
    pub fn new(is_wanted: bool) -> Stopwatch {
        Stopwatch { last: is_wanted.then(Instant::now), laps: Vec::new() }
    }

    /// Notes the end of a stage.
    pub fn lap(&mut self, stage: &'static str) {
        if let Some(last) = &mut self.last {
            let now = Instant::now();
            self.laps.push((stage, now - std::mem::replace(last, now)));
        }
    }
}
