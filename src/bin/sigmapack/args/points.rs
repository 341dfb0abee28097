//! The commands on sets of points.

use std::path::PathBuf;

use clap::Args;

use super::{Columns, Files, Precision};

#[derive(Args)]
pub struct Sets {
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub columns: Columns,
    /// A weight for each point
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// The length of each set, where they differ. The sets then follow each other in the indices, or
    /// else in the points
    #[arg(long, value_name = "FILE")]
    pub lengths: Option<PathBuf>,
    /// The numbers to compute and write in [default: f32 for float32 and float16, or on a named GPU;
    /// otherwise f64]
    #[arg(long, value_enum)]
    pub precision: Option<Precision>,
}

#[derive(Args)]
pub struct Fit {
    #[command(flatten)]
    pub sets: Sets,
    /// Where each of those points should go
    pub target: PathBuf,
    /// Find a scale too
    #[arg(long)]
    pub scale: bool,
    /// A rotation for each set. Where many fit equally well, the result is the nearest to it
    #[arg(long, value_name = "FILE")]
    pub previous: Option<PathBuf>,
    /// A row of indices for each set, counted from 0, into each list of points
    #[arg(long, value_name = "FILE")]
    pub indices: Option<PathBuf>,
}

#[derive(Args)]
pub struct FitPlane {
    #[command(flatten)]
    pub sets: Sets,
    /// A row of indices for each set, counted from 0, into each list of points
    #[arg(long, value_name = "FILE")]
    pub neighbours: Option<PathBuf>,
    /// Fit a plane to the K points that are nearest to each point, itself among them
    #[arg(long, value_name = "K", conflicts_with_all = ["neighbours", "lengths"])]
    pub nearest: Option<u64>,
    /// A point for each set's normal to face
    #[arg(long, value_name = "FILE", conflicts_with = "viewpoint")]
    pub viewpoints: Option<PathBuf>,
    /// A point for the normals to face
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', allow_hyphen_values = true)]
    pub viewpoint: Option<Vec<f64>>,
}
