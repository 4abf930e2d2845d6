//! Puts drawings among the window's panels.

use crate::Error;
use crate::camera::Lens;
use crate::drawing::Drawing;
use crate::gpu::{Canvas, Gpu};
use eframe::egui::{self, Color32, Id, Rect, TextureId, Ui, pos2};
use eframe::egui_wgpu::RenderState;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

/// The one seam between the panels and the graphics card.
pub trait Easel {
    /// Fills `rect` with a drawing. `id` tells one place in the window from another.
    fn show(&mut self, ui: &Ui, id: Id, rect: Rect, drawing: &Arc<Drawing>, lens: Lens);
}

/// The size of a place in the screen's own pixels.
pub fn pixels(ui: &Ui, rect: Rect) -> [u32; 2] {
    [rect.width(), rect.height()].map(|side| (side * ui.pixels_per_point()).round().max(1.0) as u32)
}

pub struct GpuEasel {
    state: RenderState,
    gpu: Gpu,
    slots: HashMap<Id, Slot>,
}

struct Slot {
    canvas: Canvas,
    texture: TextureId,
    /// What the canvas holds, which is painted again only if it changes.
    shown: Option<(Arc<Drawing>, Lens)>,
    is_used: bool,
}

impl GpuEasel {
    pub fn new(state: RenderState) -> Result<Self, Error> {
        let gpu = Gpu::new(state.device.clone(), state.queue.clone())?;
        Ok(Self { state, gpu, slots: HashMap::new() })
    }

    /// Frees the pictures that were not shown since the last call.
    pub fn clear_unused(&mut self) {
        for (_, slot) in self.slots.extract_if(|_, slot| !std::mem::take(&mut slot.is_used)) {
            self.state.renderer.write().free_texture(&slot.texture);
        }
    }

    fn paint(
        &mut self,
        id: Id,
        size: [u32; 2],
        drawing: &Arc<Drawing>,
        lens: Lens,
    ) -> Result<TextureId, Error> {
        let (mut renderer, device) = (self.state.renderer.write(), &self.state.device);
        if self.slots.get(&id).is_some_and(|slot| slot.canvas.size() != size)
            && let Some(old) = self.slots.remove(&id)
        {
            renderer.free_texture(&old.texture);
        }
        let slot = match self.slots.entry(id) {
            Entry::Occupied(slot) => slot.into_mut(),
            Entry::Vacant(place) => {
                let (canvas, filter) = (Canvas::new(&self.gpu, size)?, wgpu::FilterMode::Linear);
                let texture = renderer.register_native_texture(device, &canvas.picture, filter);
                place.insert(Slot { canvas, texture, shown: None, is_used: true })
            }
        };
        slot.is_used = true;
        let loaded = slot.shown.take().filter(|(shown, _)| Arc::ptr_eq(shown, drawing));
        if loaded.is_none() {
            slot.canvas.load(&self.gpu, drawing)?;
        }
        if loaded.is_none_or(|(_, shown)| shown != lens) {
            slot.canvas.paint(&self.gpu, drawing, &lens)?;
        }
        slot.shown = Some((Arc::clone(drawing), lens));
        Ok(slot.texture)
    }
}

impl Easel for GpuEasel {
    fn show(&mut self, ui: &Ui, id: Id, rect: Rect, drawing: &Arc<Drawing>, lens: Lens) {
        let (painter, color) = (ui.painter(), ui.visuals().error_fg_color);
        match self.paint(id, pixels(ui, rect), drawing, lens) {
            Ok(texture) => {
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                painter.image(texture, rect, whole, Color32::WHITE);
            }
            Err(error) => {
                let font = egui::FontId::proportional(14.0);
                let text = painter.layout(error.to_string(), font, color, rect.width());
                painter.galley(rect.left_center(), text, color);
            }
        }
    }
}
