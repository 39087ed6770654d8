//! The one fast path: kernel values of many rows against a few columns, while all is in L1.
//!
//! A formula compiles into a [`plan`]. Each distinct metric of the plan is a *channel*, with a
//! [`layout`] chosen from the data. Columns are converted to those layouts in a [`Batch`]; rows
//! are also transposed, into a [`Strip`]. A tile is a strip against up to [`WIDTH`] columns: first
//! each channel's [`metric`], then the plan's maps, sums and products.
//!
//! An entry has the same bits in whichever tile it is computed, so callers may cut their work,
//! and cache it, as they like.

mod accuracy;
mod batch;
mod engine;
mod layout;
mod maps;
mod metric;
mod plan;
mod ragged;
mod rare;
mod sample;
mod steps;
mod strip;
mod sums;

pub(crate) use accuracy::Extent;
pub(crate) use batch::Batch;
pub(crate) use engine::{Engine, Workspace};
pub(crate) use sample::{Masked, Sample};
pub(crate) use strip::{Strip, Strips};
pub(crate) use sums::add_columns;

/// The columns of a tile. With six, the sums fill the registers of every instruction set.
pub(crate) const WIDTH: usize = 6;

/// The columns converted at once: enough to pay for bringing a strip into the CPU's cache.
pub(crate) const BATCH: usize = 16 * WIDTH;

/// A strip holds a multiple of this many lines.
const PANEL: usize = 4;

/// Dense slots are summed this many at a time, which keeps the roundings of wide rows small.
const SUMMED: usize = 1024;
