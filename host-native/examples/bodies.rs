//! Binds every body of a solution on one thread, and prints the slowest. A panic ends it.

#[path = "../src/disk.rs"]
#[expect(dead_code, reason = "no installed .NET is looked for")]
mod disk;

use std::time::{Duration, Instant};

use sharpscope_core::{Options, Session, Step};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = Options::default();
    options.workspace = disk::absolute(std::env::args().nth(1).ok_or("usage: bodies WORKSPACE")?.as_ref());
    let session = Session::new(&options)?;
    let mut job = session.load();
    loop {
        match job.step(0) {
            Step::Needs(needs) => needs.iter().for_each(|need| job.supply(need, disk::supply(need))),
            Step::Done(result) => break drop(result?),
        }
    }
    let (mut times, mut proved, mut names) = (Vec::new(), 0, 0);
    session.visit_bodies(|path, line, bind| {
        let started = Instant::now();
        let counts = bind();
        times.push((started.elapsed(), format!("{path}:{line}")));
        (proved, names) = (proved + counts.0, names + counts.1);
    })?;
    times.sort_by(|a, b| b.cmp(a));
    let total: Duration = times.iter().map(|(time, _)| time).sum();
    println!("{} bodies in {total:.1?}; {proved} of {names} names proved. The slowest:", times.len());
    times.iter().take(5).for_each(|(time, place)| println!("  {time:.1?} {place}"));
    Ok(())
}
