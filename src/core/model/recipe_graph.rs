//! Which data the recipes lead to, and the circles in that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{DataField, Id, Key, Violation};
use crate::error::Error;

/// Names, each with those that it leads to.
#[derive(Default)]
pub struct Graph {
    names: Vec<String>,
    /// The record in which each name's first edge is written.
    records: Vec<Id>,
    index: FxHashMap<Key, usize>,
    edges: Vec<Vec<usize>>,
}

impl Graph {
    fn node(&mut self, name: &str) -> usize {
        let node = *self.index.entry(Key::of(name)).or_insert(self.names.len());
        if node == self.names.len() {
            self.names.push(name.to_owned());
            self.records.push(Id::default());
            self.edges.push(Vec::new());
        }
        node
    }

    pub fn add_edge(&mut self, record: Id, from: &str, to: &str) {
        let (from, to) = (self.node(from), self.node(to));
        if self.edges[from].is_empty() {
            self.records[from] = record;
        }
        self.edges[from].push(to);
    }

    /// The length of the longest path from each name, unless there is a circle.
    pub fn heights(&self) -> Result<FxHashMap<Key, usize>, Violation> {
        let mut open_edges: Vec<usize> = self.edges.iter().map(Vec::len).collect();
        let sources = self.sources();
        let mut heights = vec![0; self.names.len()];
        let mut settled: Vec<usize> = (0..self.names.len()).filter(|&node| open_edges[node] == 0).collect();
        while let Some(node) = settled.pop() {
            for &source in &sources[node] {
                heights[source] = heights[source].max(heights[node] + 1);
                open_edges[source] -= 1;
                if open_edges[source] == 0 {
                    settled.push(source);
                }
            }
        }
        match open_edges.iter().position(|&count| count > 0) {
            Some(start) => Err(self.circle_from(start, &open_edges)),
            None => Ok(self.index.iter().map(|(name, &node)| (name.clone(), heights[node])).collect()),
        }
    }

    /// By node, those that lead to it.
    fn sources(&self) -> Vec<Vec<usize>> {
        let mut sources = vec![Vec::new(); self.names.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            for &to in edges {
                sources[to].push(from);
            }
        }
        sources
    }

    /// Gives one number to the names that lead to each other: the strongly connected components, by Kosaraju's method.
    pub fn components(&self) -> FxHashMap<Key, usize> {
        let sources = self.sources();
        let mut components = vec![None; self.names.len()];
        for root in self.post_order().into_iter().rev() {
            let mut to_visit = vec![root];
            while let Some(node) = to_visit.pop() {
                if components[node].is_none() {
                    components[node] = Some(root);
                    to_visit.extend(&sources[node]);
                }
            }
        }
        self.index.iter().map(|(name, &node)| (name.clone(), components[node].unwrap_or(node))).collect()
    }

    /// The nodes in the order in which a depth-first search leaves them.
    fn post_order(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut is_seen = vec![false; self.names.len()];
        for root in 0..self.names.len() {
            if is_seen[root] {
                continue;
            }
            is_seen[root] = true;
            let mut path = vec![(root, self.edges[root].iter())];
            while let Some((node, edges)) = path.last_mut() {
                if let Some(&next) = edges.find(|&&next| !is_seen[next]) {
                    is_seen[next] = true;
                    path.push((next, self.edges[next].iter()));
                } else {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order
    }

    fn circle_from(&self, mut node: usize, open_edges: &[usize]) -> Violation {
        let mut path = Vec::new();
        let mut seen = FxHashSet::default();
        while seen.insert(node) {
            path.push(node);
            node = self.edges[node].iter().copied().find(|&next| open_edges[next] > 0).unwrap_or(node);
        }
        let circle = path.into_iter().skip_while(|&earlier| earlier != node).chain([node]);
        let names: Vec<&str> = circle.map(|node| self.names[node].as_str()).collect();
        let error = Error::new(format!("the recipes run in a circle: {}", names.join(", which takes ")));
        Violation::new(self.records[node], DataField::Needs, error)
    }
}
