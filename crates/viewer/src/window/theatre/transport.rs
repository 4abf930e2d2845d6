//! Play, pause, step, speed and the time bar.

use super::icons::Icon;
use crate::player::{Command, Ending, Moment, Settings};
use eframe::egui::{self, Key, Ui};
use std::time::Duration;

const SPEEDS: [f64; 12] = [0.001, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 100.0];
const ENDINGS: [(Ending, &str); 3] =
    [(Ending::Repeat, "Repeat"), (Ending::Stop, "Stop at end"), (Ending::GoOn, "Go on")];

#[derive(Default)]
pub struct Transport {
    /// While the time bar is held: the seconds under it, and whether to play on afterwards.
    scrub: Option<(f64, bool)>,
}

impl Transport {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        moment: &Moment,
        settings: &mut Settings,
        has_keys: bool,
        commands: &mut Vec<Command>,
    ) {
        let presses = |ui: &Ui, key| if has_keys { ui.input(|it| it.num_presses(key)) } else { 0 };
        let buttons: [(_, _, fn() -> Command); 4] = [
            (Icon::Restart, Key::R, || Command::Restart),
            (Icon::StepBack, Key::ArrowLeft, || Command::StepBack),
            (if moment.is_playing { Icon::Pause } else { Icon::Play }, Key::Space, || {
                Command::TogglePlay
            }),
            (Icon::StepForward, Key::ArrowRight, || Command::StepForward),
        ];
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            for (icon, key, command) in buttons {
                let hint = format!("{}: {}", icon.name(), key.name());
                let clicks = usize::from(icon.button(ui).on_hover_text(hint).clicked());
                commands.extend(std::iter::repeat_with(command).take(clicks + presses(ui, key)));
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let [faster, slower] = [Key::ArrowUp, Key::ArrowDown].map(|key| presses(ui, key));
                let notch = SPEEDS.partition_point(|&speed| speed < settings.speed);
                settings.speed =
                    SPEEDS[(notch + faster).saturating_sub(slower).min(SPEEDS.len() - 1)];
                choose(
                    ui,
                    "At the end",
                    &mut settings.ending,
                    ENDINGS.map(|(it, name)| (it, name.into())),
                );
                choose(ui, "Speed", &mut settings.speed, SPEEDS.map(|it| (it, format!("{it}×"))));
                let span = format!("{:.3}", moment.span.as_secs_f64());
                ui.monospace(format!("{:1$.3} / {span} s", moment.time.as_secs_f64(), span.len()));
                self.show_time_bar(ui, moment, commands);
            });
        });
        ui.add_space(2.0);
    }

    fn show_time_bar(&mut self, ui: &mut Ui, moment: &Moment, commands: &mut Vec<Command>) {
        let mut seconds = self.scrub.map_or(moment.time.as_secs_f64(), |(seconds, _)| seconds);
        ui.spacing_mut().slider_width = ui.available_width().max(20.0);
        let slider = egui::Slider::new(&mut seconds, 0.0..=moment.span.as_secs_f64())
            .clamping(egui::SliderClamping::Edits)
            .show_value(false)
            .trailing_fill(true);
        let bar = ui.add(slider);
        bar.widget_info(|| egui::WidgetInfo::slider(true, seconds, "Time"));
        if bar.is_pointer_button_down_on() {
            if self.scrub.is_none() {
                commands.push(Command::Pause);
            }
            self.scrub = Some((seconds, self.scrub.map_or(moment.is_playing, |it| it.1)));
        }
        if bar.changed() {
            commands.push(Command::Seek(Duration::from_secs_f64(seconds)));
        }
        if let Some((_, true)) = self.scrub.take_if(|_| !bar.is_pointer_button_down_on()) {
            commands.push(Command::TogglePlay);
        }
    }
}

fn choose<T: Copy + PartialEq, const N: usize>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    choices: [(T, String); N],
) {
    let chosen = choices.iter().find(|(it, _)| it == value).map_or("", |(_, label)| label);
    let menu = egui::ComboBox::from_id_salt(name).selected_text(chosen).width(70.0).height(400.0);
    let menu = menu.show_ui(ui, |ui| {
        for (choice, label) in &choices {
            ui.selectable_value(value, *choice, label);
        }
    });
    menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, name));
    menu.response.on_hover_text(name);
}
