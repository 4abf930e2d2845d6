//! The help modal, which lists the mouse and keyboard controls.

use eframe::egui::{self, Context, Id, RichText};

/// Each section has a title, and rows of a control and its effect.
const SECTIONS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Camera",
        &[
            ("Left drag, Q W, A S", "Orbit"),
            ("Right drag, left + middle drag, Z X", "Roll"),
            ("Shift + left drag, middle drag, 4 6, 8 2", "Pan"),
            ("Wheel, pinch", "Zoom"),
            ("1 3", "Move forward and back"),
            ("F", "Go back to the scene's own camera"),
        ],
    ),
    (
        "Scene",
        &[
            ("Click", "Select an object, a connection or a joint"),
            ("Middle drag, Ctrl or Cmd + left drag", "Pull an object that is under the pointer"),
            ("D", "Let a plain left drag pull objects"),
            ("Space", "Play or pause"),
            ("Left and right arrows", "Step back and forward"),
            ("Up and down arrows", "Faster and slower"),
            ("R", "Restart, and undo all pulling"),
            ("T, P", "Trails, and the panel of values and plots"),
            ("M", "Show ropes, cloths and lattices as objects and connections"),
        ],
    ),
    (
        "The SmoothMove demo",
        &[
            ("Space; Enter", "Move; together or in turn"),
            ("Up and down arrows", "More and fewer frames"),
        ],
    ),
    (
        "Window",
        &[
            ("G, O, E", "Gallery, open a file, export"),
            ("H, F1", "This help"),
            ("Esc", "Close this, or clear the selection"),
        ],
    ),
];

/// Returns whether the modal stays open.
pub fn show(context: &Context) -> bool {
    let modal = egui::Modal::new(Id::unique("help")).show(context, |ui| {
        let height = context.content_rect().height() - 90.0;
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(
            ui,
            |ui| {
                egui::Grid::new("controls").min_row_height(18.0).spacing([24.0, 3.0]).show(
                    ui,
                    |ui| {
                        for (title, rows) in SECTIONS {
                            ui.heading(title);
                            ui.end_row();
                            for (control, effect) in rows {
                                ui.label(RichText::new(*control).strong());
                                ui.label(*effect);
                                ui.end_row();
                            }
                        }
                    },
                );
            },
        );
        ui.separator();
        ui.button("Close").clicked()
    });
    !(modal.inner || modal.should_close())
}
