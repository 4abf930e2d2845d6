//! The file's mistakes and the player's warnings. They float over the picture, as a panel would
//! change its size.

use eframe::egui::{self, Align2, Id, RichText, Ui};

#[derive(Default)]
pub struct Notices {
    /// What is wrong with the file as it is now. It stays until that is mended.
    pub mistake: Option<String>,
    dismissed: Vec<String>,
}

impl Notices {
    pub fn show(&mut self, ui: &Ui, warnings: impl Iterator<Item = String>) {
        let mut warnings: Vec<_> = warnings.filter(|it| !self.dismissed.contains(it)).collect();
        if warnings.is_empty() && self.mistake.is_none() {
            return;
        }
        let room = ui.available_rect_before_wrap().shrink(10.0);
        let most = egui::vec2(room.width() - 20.0, room.height() / 3.0);
        let contents = |ui: &mut Ui| {
            if let Some(mistake) = &self.mistake {
                ui.label(RichText::new(mistake).monospace().color(ui.visuals().error_fg_color));
            }
            for warning in &warnings {
                ui.colored_label(ui.visuals().warn_fg_color, warning);
            }
            if !warnings.is_empty() && ui.button("Dismiss").clicked() {
                self.dismissed.append(&mut warnings);
            }
        };
        let area = egui::Area::new(Id::unique("notices")).pivot(Align2::LEFT_BOTTOM);
        area.fixed_pos(room.left_bottom()).show(ui.ctx(), |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_max_size(most);
                egui::ScrollArea::vertical().min_scrolled_height(most.y).show(ui, contents);
            });
        });
    }
}
