//! The engine, through its public API.

mod composition;
mod ease_back;
mod easing;
mod events;
mod fit;
mod groups;
mod hinges;
mod nodes;
mod own_easings;
mod paths;
mod playback;
mod retarget;
mod smooth_move;
mod steering;
mod steps;
mod support;
mod trail;
mod vertical;
mod y_up;
