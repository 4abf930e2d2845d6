//! Why nothing can be drawn.

const NO_DRIVER: &str = if cfg!(any(windows, target_vendor = "apple")) {
    "no graphics driver was found; install the latest driver for your graphics card"
} else {
    "no graphics driver was found; install a Vulkan driver. On Debian and Ubuntu: \
     apt install mesa-vulkan-drivers libvulkan1, which also works without a graphics card"
};

/// Why a window or a picture cannot be made. Each message says what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop to open a window on. It holds the cause.
    #[error(
        "no display was found ({0}); run this in an X11 or Wayland desktop, or install xvfb and \
         use xvfb-run. Pictures and videos need no display: motile run SCENE -o FILE.png"
    )]
    NoDisplay(String),
    /// A library that windows need is not installed.
    #[error(
        "the library {name} is missing; install it. On Debian and Ubuntu: apt install {package}"
    )]
    NoLibrary {
        /// The library's name.
        name: &'static str,
        /// The Debian package that holds it.
        package: &'static str,
    },
    /// There is no Vulkan, Metal or Direct3D 12 driver.
    #[error("{NO_DRIVER}")]
    NoDriver,
    /// The picture's width or height is 0, or beyond the driver.
    #[error(
        "cannot draw {} × {} pixels: with this graphics driver each side is from 1 to {most}",
        size[0], size[1]
    )]
    Size {
        /// What was asked for.
        size: [u32; 2],
        /// The longest side that the driver takes.
        most: u32,
    },
    /// The driver failed, as when it runs out of memory. It holds the driver's words.
    #[error("the graphics driver failed; a smaller picture or scene may help: {0}")]
    Driver(String),
}
