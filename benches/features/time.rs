//! `time-kernel ID PARAMETERS [FILE COUNT STRIDE]...` prints the least seconds of one run on one thread.

use std::error::Error;
use std::time::{Duration, Instant};

use sigmapack::{Job, Kernel, View};

const TURN: Duration = Duration::from_millis(1);
const TURNS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let parameters =
        arguments[1].split_whitespace().map(str::parse).collect::<Result<Vec<_>, _>>()?;
    let (mut kernel, mut arrays) = (Kernel::from_id_and(&arguments[0], &parameters)?, Vec::new());
    for (port, [file, _, stride]) in arguments[2..].as_chunks().0.iter().enumerate() {
        arrays.push(std::fs::read(file)?);
        if let stride @ 1.. = stride.parse()? {
            let name = kernel.placements[port].port.name();
            kernel = kernel.view(name, View::new(0, stride))?;
        }
    }
    let (inputs, outputs) = arrays.split_at_mut(kernel.signature().inputs().len());
    let (mut least, mut calls, mut turns) = (f64::INFINITY, 1, 0);
    while turns < TURNS {
        let start = Instant::now();
        for _ in 0..calls {
            Job::on_arrays::<u8>(&kernel, inputs, outputs).run_serial()?;
        }
        least = least.min(start.elapsed().as_secs_f64() / f64::from(calls));
        if start.elapsed() < TURN { calls *= 2 } else { turns += 1 }
    }
    println!("{least}");
    Ok(())
}
