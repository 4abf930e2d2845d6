//! The tools that the tasks need. Each is fetched where that is harmless, and named where it is not.

pub mod debian;
pub mod gcc;
pub mod rust;
pub mod validator;
pub mod wine;
pub mod zig;
