//! Things of one kind by id, and the changes that turn one tick's into the next's.

use serde::{Deserialize, Serialize};

use super::limits::bounded;

/// Both lists are in the order of ids.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "T: Deserialize<'de>"))]
pub(super) struct TableDelta<T> {
    #[serde(deserialize_with = "bounded")]
    gone: Vec<u64>,
    /// New, or different.
    #[serde(deserialize_with = "bounded")]
    put: Vec<(u64, T)>,
}

impl<T> TableDelta<T> {
    pub fn is_empty(&self) -> bool {
        self.gone.is_empty() && self.put.is_empty()
    }
}

impl<T> Default for TableDelta<T> {
    fn default() -> Self {
        TableDelta { gone: Vec::new(), put: Vec::new() }
    }
}

#[derive(Debug)]
pub(super) struct Table<T>(Vec<(u64, T)>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table(Vec::new())
    }
}

impl<T> Table<T> {
    pub fn rows(&self) -> &[(u64, T)] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|&(id, _)| id)
    }

    pub fn get(&self, id: u64) -> Option<&T> {
        self.0.binary_search_by_key(&id, |&(id, _)| id).ok().map(|index| &self.0[index].1)
    }

    /// `now` is in the order of ids. `revise` is given a thing and its row, if it has one, and
    /// answers with a new row unless that one still holds.
    pub fn changes_by<S>(
        &self,
        now: impl Iterator<Item = (u64, S)>,
        mut revise: impl FnMut(S, Option<&T>) -> Option<T>,
    ) -> TableDelta<T> {
        let (mut gone, mut put) = (Vec::new(), Vec::new());
        let mut before = self.0.iter().peekable();
        for (id, thing) in now {
            while let Some(&(lower, _)) = before.next_if(|row| row.0 < id) {
                gone.push(lower);
            }
            let old = before.next_if(|row| row.0 == id).map(|(_, row)| row);
            put.extend(revise(thing, old).map(|row| (id, row)));
        }
        gone.extend(before.map(|&(id, _)| id));
        TableDelta { gone, put }
    }

    pub fn changes(&self, now: impl Iterator<Item = (u64, T)>) -> TableDelta<T>
    where
        T: PartialEq,
    {
        self.changes_by(now, |row, old| (old != Some(&row)).then_some(row))
    }

    /// The table stays in order whatever a file says.
    pub fn apply(&mut self, TableDelta { gone, put }: TableDelta<T>) {
        if !gone.is_empty() {
            self.0.retain(|(id, _)| gone.binary_search(id).is_err());
        }
        let known = self.0.len();
        for (id, row) in put {
            match self.0[..known].binary_search_by_key(&id, |&(id, _)| id) {
                Ok(index) => self.0[index].1 = row,
                Err(_) => self.0.push((id, row)),
            }
        }
        if !self.0[known.saturating_sub(1)..].is_sorted_by(|a, b| a.0 < b.0) {
            self.0.sort_by_key(|&(id, _)| id);
            self.0.dedup_by_key(|&mut (id, _)| id);
        }
    }
}
