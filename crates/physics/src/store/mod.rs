//! The data of objects and connections, one array for each quantity.

mod bodies;
mod links;

pub(crate) use bodies::Bodies;
pub(crate) use links::{Kind, Links};
