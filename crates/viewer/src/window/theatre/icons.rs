//! The transport's buttons. They are painted, as the built-in font has no such signs.

use eframe::egui::{self, Rect, Response, Shape, Stroke, Ui, vec2};

#[derive(Clone, Copy)]
pub enum Icon {
    Restart,
    StepBack,
    Play,
    Pause,
    StepForward,
}

impl Icon {
    pub fn name(self) -> &'static str {
        match self {
            Self::Restart => "Restart",
            Self::StepBack => "Step back",
            Self::Play => "Play",
            Self::Pause => "Pause",
            Self::StepForward => "Step forward",
        }
    }

    pub fn button(self, ui: &mut Ui) -> Response {
        let button = ui.add(egui::Button::new("").min_size(vec2(36.0, 0.0)));
        button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, self.name()));
        let (center, color) = (button.rect.center(), ui.style().interact(&button).text_color());
        // The x of each bar, and of each triangle's base and tip.
        let (bars, triangles): (&[f32], &[[f32; 2]]) = match self {
            Self::Restart => (&[-7.0], &[[1.0, -6.0], [8.0, 1.0]]),
            Self::StepBack => (&[5.0], &[[2.0, -6.0]]),
            Self::Play => (&[], &[[-4.0, 7.0]]),
            Self::Pause => (&[-3.0, 3.0], &[]),
            Self::StepForward => (&[-5.0], &[[-2.0, 6.0]]),
        };
        for &x in bars {
            let bar = Rect::from_center_size(center + vec2(x, 0.0), vec2(3.0, 12.0));
            ui.painter().rect_filled(bar, 0.0, color);
        }
        for &[base, tip] in triangles {
            let side = 6.0_f32.copysign(tip - base);
            let corners =
                [vec2(base, -side), vec2(tip, 0.0), vec2(base, side)].map(|it| center + it);
            ui.painter().add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
        }
        button
    }
}
