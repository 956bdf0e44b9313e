//! Lists of things that the model made, with the user's edits laid over them.

use super::Planner;
use crate::synthesis::domain::{Digest, Item, ItemOrigin, Made, Text, made, names};

/// Of the names that a prompt lists as taken, so that it does not grow with the job.
const MAX_TAKEN_CHARACTERS: usize = 3_000;

/// What a maker of items is asked for.
pub struct Order<'a> {
    pub slot: Digest,
    pub count: usize,
    /// The names that are not to be used.
    pub taken: &'a [String],
}

impl<'a> Order<'a> {
    pub fn new(slot: Digest, count: usize, taken: &'a [String]) -> Self {
        Self { slot, count, taken }
    }
}

impl Planner<'_> {
    /// Has `make` fill a list, and once more for each item that is to be regenerated.
    pub fn list<T: Item>(
        &mut self,
        order: &Order<'_>,
        make: impl Fn(&mut Self, &Order<'_>) -> Option<Vec<T>>,
    ) -> Vec<Made<T>> {
        let mark = self.units.len();
        let values = make(self, order).unwrap_or_default();
        let mut items = made(order.slot, values, &self.origin_since(mark));
        for (position, item) in items.iter_mut().enumerate() {
            item.origin.place = Some((order.slot, position));
        }
        self.apply_pins(order.slot, &mut items, &self.origin_since(mark));
        let mut taken = [order.taken, &names(&items)].concat();
        let edits = &self.project.edits;
        for item in &mut items {
            if item.origin.is_held || edits.pruned.contains(&item.id) {
                continue;
            }
            let Some(round) = edits.regenerated.get(&item.id) else {
                continue;
            };
            let (slot, mark) = (item.id.child("anew").numbered(*round), self.units.len());
            self.item = Some(item.id);
            let anew = make(self, &Order::new(slot, 1, &taken));
            self.item = None;
            match anew.and_then(|mut it| it.pop()) {
                Some(value) => {
                    taken.push(value.name());
                    item.value = value;
                    item.origin = ItemOrigin {
                        place: item.origin.place,
                        ..self.origin_since(mark)
                    };
                }
                None => item.origin.is_stale = self.is_open_since(mark),
            }
        }
        self.edited(order.slot, items)
    }

    /// Each pinned item takes the place of its namesake, or else of whatever has its position.
    fn apply_pins<T: Item>(&self, list: Digest, items: &mut Vec<Made<T>>, origin: &ItemOrigin) {
        let Some(pins) = self.project.edits.pins.get(&list) else {
            return;
        };
        for (id, pin) in pins {
            let Ok(value) = T::from_json(&pin.value) else {
                continue;
            };
            let origin = ItemOrigin {
                place: Some((list, pin.position)),
                is_stale: false,
                is_held: pin.is_held,
                ..origin.clone()
            };
            let is_free = |it: &Made<T>| !pins.contains_key(&it.id);
            let is_namesake =
                |it: &Made<T>| it.id == *id || is_free(it) && it.name() == value.name();
            let namesake = items.iter().position(is_namesake);
            let usurper = items
                .iter()
                .position(|it| is_free(it) && it.origin.place == origin.place);
            // A namesake elsewhere trades places with it, so that no two items have one position.
            if let (Some(namesake), Some(usurper)) = (namesake, usurper) {
                items[usurper].origin.place = items[namesake].origin.place;
            }
            let item = Made {
                id: *id,
                value,
                origin,
            };
            match namesake.or(usurper) {
                Some(index) => items[index] = item,
                None => items.push(item),
            }
        }
        items.sort_by_key(|it| it.origin.place);
    }

    /// A list that the user gave, with their edits.
    pub fn given<T: Item>(&self, list: Digest, values: Vec<T>) -> Vec<Made<T>> {
        self.edited(list, made(list, values, &ItemOrigin::default()))
    }

    /// The list as the user has added to it, pruned it and edited it.
    pub fn edited<T: Item>(&self, list: Digest, mut items: Vec<Made<T>>) -> Vec<Made<T>> {
        items.extend(self.added(list));
        items.retain_mut(|item| self.apply_edits(item));
        items
    }

    pub fn added<T: Item>(&self, list: Digest) -> impl Iterator<Item = Made<T>> {
        let added = self.project.edits.added.get(&list).into_iter().flatten();
        added.enumerate().filter_map(move |(index, json)| {
            Some(Made {
                id: list.numbered(index),
                value: T::from_json(json).ok()?,
                origin: ItemOrigin {
                    is_edited: true,
                    ..ItemOrigin::default()
                },
            })
        })
    }

    /// Returns whether the item stays.
    pub fn apply_edits<T: Item>(&self, item: &mut Made<T>) -> bool {
        let edits = &self.project.edits;
        if let Some(Ok(value)) = edits.replaced.get(&item.id).map(T::from_json) {
            (item.value, item.origin.is_edited) = (value, true);
        }
        !edits.pruned.contains(&item.id)
    }

    pub fn origin_since(&self, mark: usize) -> ItemOrigin {
        ItemOrigin {
            slots: self.units[mark..].iter().map(|it| it.slot).collect(),
            is_stale: self.is_open_since(mark),
            ..ItemOrigin::default()
        }
    }
}

/// The latest of the names, for a prompt.
pub fn listed(names: &[String]) -> Text {
    let mut room = MAX_TAKEN_CHARACTERS;
    let fitting = names.iter().rev().take_while(|name| {
        room = room.saturating_sub(name.chars().count() + 2);
        room > 0
    });
    match &names[names.len() - fitting.count()..] {
        [] => "none".into(),
        latest => latest.join("; ").into(),
    }
}
