//! The results as a table and as a chart.

use std::fmt::Write;
use std::time::Duration;

use crate::measure::{JobResult, Results};

struct Row {
    label: String,
    count: usize,
    /// In milliseconds: geometric means, or the totals of a build.
    dxc: f64,
    hlslc: f64,
    least_ratio: Option<f64>,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn geomean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

fn row(label: &str, jobs: &[&JobResult], time: fn(&JobResult) -> Duration) -> Option<Row> {
    Some(Row {
        label: label.to_owned(),
        count: jobs.len(),
        dxc: geomean(jobs.iter().map(|job| milliseconds(job.dxc.time))),
        hlslc: geomean(jobs.iter().map(|job| milliseconds(time(job)))),
        least_ratio: Some(jobs.iter().map(|job| job.dxc.time.div_duration_f64(time(job))).min_by(f64::total_cmp)?),
    })
}

fn rows(results: &Results) -> Vec<Row> {
    let mut all: Vec<_> = results.jobs.iter().collect();
    all.sort_by_key(|job| std::cmp::Reverse(job.dxc.time));
    let (spirv, dxil): (Vec<_>, Vec<_>) = all.iter().partition(|job| job.is_spirv);
    let command = |job: &JobResult| job.command.time;
    let (dxc, hlslc) = (milliseconds(results.parallel_dxc), milliseconds(results.build));
    let rows = [
        row("Command", &all, command),
        row("Command, DXIL", &dxil, command),
        row("Command, SPIR-V", &spirv, command),
        row("Command, DXC's slowest tenth", &all[..all.len() / 10], command),
        row("Command with -fcheck-unused", &all, |job| job.checked.time),
        row("Rust library", &all, |job| job.library),
        Some(Row { label: "hlslc build, all cores".to_owned(), count: all.len(), dxc, hlslc, least_ratio: None }),
    ];
    rows.into_iter().flatten().collect()
}

pub fn table(results: &Results) -> String {
    let mut text =
        "| | Jobs | DXC, ms | hlslc, ms | Times as fast | Worst job |\n|---|--:|--:|--:|--:|--:|\n".to_owned();
    for Row { label, count, dxc, hlslc, least_ratio } in rows(results) {
        let least = least_ratio.map_or(String::new(), |ratio| format!("{ratio:.1}"));
        _ = writeln!(text, "| {label} | {count} | {dxc:.1} | {hlslc:.2} | {:.1} | {least} |", dxc / hlslc);
    }
    let mebibytes =
        |memory: fn(&JobResult) -> u64| geomean(results.jobs.iter().map(|job| memory(job) as f64)) / f64::from(1 << 20);
    let (dxc, hlslc) = (mebibytes(|job| job.dxc.memory), mebibytes(|job| job.command.memory));
    _ = writeln!(text, "\nPeak memory of a compile: {hlslc:.1} MiB, against DXC's {dxc:.1} MiB.");
    _ = writeln!(text, "A build with nothing to do takes {:.1} ms.", milliseconds(results.idle_build));
    text
}

/// A bar for each row's ratio, in colours that show on light and dark pages.
pub fn chart(results: &Results) -> String {
    const LABEL_WIDTH: f64 = 230.0;
    const BAR_WIDTH: f64 = 400.0;
    const STEP: usize = 28;
    let rows = rows(results);
    let most = rows.iter().map(|row| row.dxc / row.hlslc).fold(1.0, f64::max);
    let mut text = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='690' height='{}' font-family='sans-serif' font-size='14' fill='#7d8590'>\n\
         <text x='{LABEL_WIDTH}' y='18' font-weight='bold'>Times as fast as DXC</text>\n",
        (rows.len() + 1) * STEP + 6
    );
    for (number, Row { label, dxc, hlslc, .. }) in (1..).zip(&rows) {
        let (top, ratio) = (number * STEP, dxc / hlslc);
        let (baseline, width) = (top + 15, ratio / most * BAR_WIDTH);
        _ = writeln!(text, "<text x='{}' y='{baseline}' text-anchor='end'>{label}</text>", LABEL_WIDTH - 8.0);
        _ = writeln!(text, "<rect x='{LABEL_WIDTH}' y='{top}' width='{width:.0}' height='20' fill='#2f81f7'/>");
        _ = writeln!(text, "<text x='{:.0}' y='{baseline}'>{ratio:.0}</text>", LABEL_WIDTH + width + 6.0);
    }
    text + "</svg>\n"
}
