//! A card for each example, with a picture of it in motion.

use super::demo::Demo;
use super::easel::Easel;
use super::loader::Source;
use super::{Example, steering};
use crate::View;
use crate::camera::{self, Lens};
use crate::drawing::Drawing;
use crate::look::Survey;
use eframe::egui::{self, Context, Rect, RichText, Sense, Ui, UiBuilder, vec2};
use std::sync::{Arc, OnceLock};

/// The least width of a card, in points.
const CARD_WIDTH: f32 = 250.0;
const GAP: f32 = 14.0;
const ASPECT: f32 = 1.7;
const TEXT_HEIGHT: f32 = 76.0;
/// Steps times objects and connections for one picture: a fraction of a second.
const BUDGET: usize = 30_000_000;
/// How far into its duration a scene is pictured.
const POSE_AT: f64 = 0.55;

pub enum Choice {
    Example(Example),
    Demo,
}

type Picture = (Arc<Drawing>, Lens);

struct Card {
    /// `None` for the demo.
    example: Option<Example>,
    title: String,
    summary: String,
    picture: OnceLock<Picture>,
}

pub struct Gallery {
    cards: Arc<[Card]>,
    is_painting: bool,
}

impl Gallery {
    pub fn new(examples: &[Example]) -> Self {
        let demo = Card {
            example: None,
            title: "SmoothMove".into(),
            summary: "One call glides an entity from one pose to another, in so many frames."
                .into(),
            picture: Demo::default().picture(ASPECT.into()).into(),
        };
        let cards = examples.iter().map(|&example @ (name, text)| Card {
            example: Some(example),
            title: title(name),
            summary: summary(text),
            picture: OnceLock::new(),
        });
        Self { cards: cards.chain([demo]).collect(), is_painting: false }
    }

    pub fn show(&mut self, ui: &mut Ui, easel: &mut dyn Easel) -> Option<Choice> {
        if !std::mem::replace(&mut self.is_painting, true) {
            self.start_painting(ui.ctx().clone());
        }
        let mut choice = None;
        let frame = egui::Frame::central_panel(ui.style()).inner_margin(GAP);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                let room = ui.available_width() + GAP;
                let columns = (room / (CARD_WIDTH + GAP)).floor().max(1.0);
                let width = (room / columns - GAP).floor();
                for row in self.cards.chunks(columns as usize) {
                    ui.horizontal(|ui| {
                        for card in row.iter().filter(|card| card.show(ui, easel, width)) {
                            choice = Some(card.example.map_or(Choice::Demo, Choice::Example));
                        }
                    });
                }
            });
        });
        choice
    }

    fn start_painting(&self, context: Context) {
        let cards = Arc::clone(&self.cards);
        std::thread::spawn(move || {
            // The thread's own hold on the cards is the last once the window has closed.
            for card in cards.iter().take_while(|_| Arc::strong_count(&cards) > 1) {
                if let Some(picture) = card.example.and_then(picture) {
                    _ = card.picture.set(picture);
                    context.request_repaint();
                }
            }
        });
    }
}

impl Card {
    /// Says whether it was chosen.
    fn show(&self, ui: &mut Ui, easel: &mut dyn Easel, width: f32) -> bool {
        let height = (width / ASPECT).round();
        let (rect, card) =
            ui.allocate_exact_size(vec2(width, height + TEXT_HEIGHT), Sense::click());
        card.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &self.title));
        if ui.is_rect_visible(rect) {
            let top = Rect::from_min_size(rect.min, vec2(width, height));
            ui.painter().rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
            match self.picture.get() {
                Some((drawing, lens)) => {
                    let spread = camera::spread(steering::aspect(top));
                    easel.show(ui, card.id, top, drawing, Lens { spread, ..*lens });
                }
                None => _ = ui.painter().rect_filled(top, 0.0, ui.visuals().faint_bg_color),
            }
            let below = rect.with_min_y(top.max.y).shrink2(vec2(9.0, 6.0));
            let mut text =
                ui.new_child(UiBuilder::new().max_rect(below).layout(Default::default()));
            text.set_clip_rect(below.intersect(ui.clip_rect()));
            text.spacing_mut().item_spacing.y = 3.0;
            text.label(RichText::new(&self.title).strong().size(16.0));
            text.add(egui::Label::new(RichText::new(&self.summary).size(12.0)).wrap());
            let edge = match card.hovered() || card.has_focus() {
                true => egui::Stroke::new(2.0, ui.visuals().selection.stroke.color),
                false => ui.visuals().widgets.noninteractive.bg_stroke,
            };
            ui.painter().rect_stroke(rect, 3.0, edge, egui::StrokeKind::Inside);
        }
        card.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    }
}

fn picture(example: Example) -> Option<Picture> {
    let stage = Source::Example(example).load().ok()?;
    let end = stage.duration().mul_f64(POSE_AT);
    let (extent, posed) = Survey::new(stage.clone(), end, BUDGET).finish();
    let frame = View::of_extent(&stage, extent).frame(&posed);
    let lens = frame.lens(&camera::of_scene(&frame.look, ASPECT.into()), ASPECT.into());
    Some((frame.drawing, lens))
}

fn title(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The first sentence of a scene's opening comment.
fn summary(text: &str) -> String {
    let comment = text.strip_prefix("/*").and_then(|rest| rest.split("*/").next()).unwrap_or("");
    let mut sentence = String::new();
    for word in comment.split_whitespace() {
        sentence.extend([word, " "]);
        if word.ends_with('.') {
            break;
        }
    }
    sentence.trim_end().into()
}
