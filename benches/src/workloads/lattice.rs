//! A cube of points of 1 kg, 1 m apart, with springs along the edges and across the faces.

pub const SIDE: usize = 32;
pub const STIFFNESS: f64 = 100.0;
pub const STEP: f64 = 1e-3;
/// The answer is the velocities after this many steps without damping, which LAMMPS's bonds lack.
pub const CHECKED_STEPS: u32 = 100;

/// Half of a point's neighbours, so that each pair comes once.
const NEIGHBOURS: [[isize; 3]; 9] = [
    [0, 0, 1],
    [0, 1, -1],
    [0, 1, 0],
    [0, 1, 1],
    [1, -1, 0],
    [1, 0, -1],
    [1, 0, 0],
    [1, 0, 1],
    [1, 1, 0],
];

fn cell(side: usize, index: usize) -> [usize; 3] {
    [index / side / side, index / side % side, index % side]
}

/// The position and the velocity of each.
pub fn points(side: usize) -> impl Iterator<Item = [[f64; 3]; 2]> {
    let velocities = super::random_velocities(1.0);
    (0..side.pow(3)).zip(velocities).map(move |(it, v)| [cell(side, it).map(|at| at as f64), v])
}

/// The indices of each spring's ends, and whether it goes across a face.
pub fn springs(side: usize) -> impl Iterator<Item = ([usize; 2], bool)> {
    (0..side.pow(3)).flat_map(move |index| {
        NEIGHBOURS.iter().filter_map(move |offset| {
            let other = cell(side, index).iter().zip(offset).try_fold(0, |other, (at, &by)| {
                Some(other * side + at.checked_add_signed(by).filter(|&it| it < side)?)
            })?;
            Some(([index, other], offset.iter().filter(|&&by| by != 0).count() == 2))
        })
    })
}
