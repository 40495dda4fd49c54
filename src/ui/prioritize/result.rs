//! What came of planning: its figures, and the tabs in which it is read and reshaped.

use std::sync::Arc;
use std::time::Duration;

use egui::Ui;

use super::exports::Exports;
use super::figures;
use super::groups::{GroupWish, GroupsTab};
use super::history::{History, Version};
use super::order::OrderTab;
use super::searching::{Searching, Sighting};
use super::slack::SlackTab;
use super::timeline::TimelineTab;
use crate::facade::planning::{Planning, Team};
use crate::facade::prioritize::{Block, Reshape, ResultView, Timeline};
use crate::facade::{Request, Result};
use crate::ui::action::{Action, Scene};
use crate::ui::job::{Derived, Job};
use crate::ui::widgets::{self, Tone};
use crate::ui::{icons, session};

/// In a lower window, the builder gets the room of the headline and its bars.
const LOWEST_WITH_FIGURES_OVER_THE_BUILDER: f32 = 520.0;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Tab {
    #[default]
    Order,
    Saving,
    Groups,
    Timeline,
    Slack,
    Search,
    LeftOut,
    Priority,
}

#[derive(Default)]
pub struct ResultPage {
    limit: Duration,
    searching: Option<Searching>,
    /// What undo calls the search that is running, unless it is the first.
    search_label: String,
    sightings: Vec<Sighting>,
    reshaping: Job<(String, ResultView)>,
    history: Option<History>,
    tab: Tab,
    /// The tester whose plan the tabs after the first show.
    share: usize,
    order: OrderTab,
    groups: GroupsTab,
    timeline: TimelineTab,
    timeline_view: Derived<(Version, usize), Timeline>,
    slack: SlackTab,
    exports: Exports,
}

impl ResultPage {
    /// The result that is shown stays a step of undo, and hands on its picks and pins.
    pub fn prioritize(&mut self, scene: &Scene, mut request: Request, team: Option<Team>) {
        self.limit = request.time_limit;
        let earlier = self.result();
        if let Some(team) = team {
            return self.watch("prioritize", Searching::for_team(scene, request, team, earlier));
        }
        if let Some(earlier) = earlier.filter(|earlier| earlier.is_of_tests(&request.tests)) {
            request.pins = earlier.pins();
        }
        let project = scene.project.clone();
        self.search_again(scene, "prioritize", move || Planning::new(&project, &request).map(Arc::new));
    }

    pub fn open_saved_plan(&mut self, scene: &Scene, name: &str, limit: Duration) {
        self.limit = limit;
        self.exports.set_name(name);
        self.watch(&format!("open {name}"), Searching::for_saved_plan(scene, name.to_owned(), limit));
    }

    pub fn result(&self) -> Option<Arc<ResultView>> {
        Some(self.history.as_ref()?.current().clone())
    }

    pub fn history(&self) -> session::History {
        let [undo, redo] = self.history.as_ref().map(History::labels).unwrap_or_default();
        session::History { undo, redo }
    }

    /// Lets `step` change which result is shown.
    pub fn travel(&mut self, step: impl FnOnce(&mut History)) {
        let Some(history) = &mut self.history else { return };
        // What is still being worked out began from the result that is left.
        self.reshaping = Job::default();
        let old = history.current().clone();
        step(history);
        let new = history.current();
        if new.is_of_the_same_request_as(&old) {
            self.order.follow(&old, new);
        } else {
            // Another request: nothing that the tabs remember need be there.
            (self.share, self.tab) = (0, if self.tab == Tab::Groups { Tab::Groups } else { Tab::Order });
            (self.order, self.groups, self.slack) = Default::default();
            (self.timeline, self.timeline_view) = Default::default();
        }
    }

    fn take(&mut self, label: String, result: Arc<ResultView>) {
        if self.history.is_some() {
            self.travel(|history| history.push(label, result));
        } else {
            self.history = Some(History::new(result));
        }
    }

    /// Fails if there is no plan at all.
    fn collect(&mut self, scene: &mut Scene) -> Result<()> {
        if let Some((label, result)) = scene.collect(&mut self.reshaping) {
            self.take(label, Arc::new(result));
        }
        let Some(searching) = &mut self.searching else { return Ok(()) };
        let ended = searching.job.take();
        self.sightings.extend(searching.sightings.try_iter());
        let Some(ended) = ended else { return Ok(()) };
        self.searching = None;
        match ended {
            Ok(result) => self.take(self.search_label.clone(), Arc::new(result)),
            Err(why) if self.history.is_some() => scene.ask(Action::Fail(why)),
            Err(why) => return Err(why),
        }
        Ok(())
    }

    fn search_again(
        &mut self,
        scene: &Scene,
        label: &str,
        make: impl FnOnce() -> Result<Arc<Planning>> + Send + 'static,
    ) {
        self.watch(label, Searching::for_one(scene, self.limit, self.result(), make));
    }

    fn watch(&mut self, label: &str, searching: Searching) {
        self.sightings.clear();
        self.slack = SlackTab::default();
        self.search_label = label.to_owned();
        self.searching = Some(searching);
    }

    fn reshape(&mut self, scene: &Scene, result: &Arc<ResultView>, reshape: Reshape) {
        if !self.reshaping.is_running() {
            let result = result.clone();
            self.reshaping = scene.workers.start(move |cancel| result.reshaped(&reshape, cancel));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> Result<()> {
        self.collect(scene)?;
        if let Some(searching) = &self.searching {
            figures::while_searching(ui, searching, &self.sightings);
            return Ok(());
        }
        let Some(history) = &self.history else { return Ok(()) };
        let (result, version) = (history.current().clone(), history.version());
        if self.tab != Tab::Groups || ui.available_height() >= LOWEST_WITH_FIGURES_OVER_THE_BUILDER {
            figures::header(ui, &result, |ui| self.link_to_the_ties(ui, &result));
        }
        ui.horizontal_wrapped(|ui| {
            self.exports.show(ui, scene, &result);
            if let Some(planning) = result.planning.clone()
                && result.can_search_longer()
                && ui.button("Search longer").clicked()
            {
                self.search_again(scene, "search longer", move || Ok(planning));
            }
        });
        if result.shares[0].plan.is_outdated_by(&scene.project) {
            widgets::note(ui, Tone::Warning, "The tests or their data have changed since. Prioritize again.");
        }
        if let Some(note) = &result.note {
            widgets::note(ui, Tone::Warning, note);
        }
        self.pins(ui, scene, &result);
        ui.horizontal(|ui| self.tabs(ui, &result));
        self.tab_content(ui, scene, &result, version);
        Ok(())
    }

    fn link_to_the_ties(&mut self, ui: &mut Ui, result: &ResultView) {
        let Some(ties) = result.shares[0].ties_in_words() else { return };
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if ui.link(widgets::sentence(&ties)).on_hover_text("See them, and pick one").clicked() {
            self.tab = Tab::Groups;
            self.groups.go_to_the_ties();
        }
    }

    fn pins(&mut self, ui: &mut Ui, scene: &Scene, result: &Arc<ResultView>) {
        let pins = result.pins();
        if pins.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("{} Pinned in its group:", icons::PIN));
            for (id, position) in pins {
                if ui.button(format!("Unpin {id} from {position}")).clicked() {
                    let result = result.clone();
                    self.search_again(scene, "unpin", move || result.unpinned(&id).map(Arc::new));
                }
            }
        });
    }

    fn tabs(&mut self, ui: &mut Ui, result: &ResultView) {
        let saving = match result.notices.len() {
            0 => "Saving".to_owned(),
            notices => format!("Saving and notes ({notices})"),
        };
        let left_out = format!("Left out ({})", result.team.as_ref().map_or(0, |team| team.left_out.len()));
        let mut tabs =
            vec![(Tab::Order, "Order"), (Tab::Saving, &saving), (Tab::Groups, "Groups"), (Tab::Timeline, "Timeline")];
        match &result.team {
            None => tabs.extend([(Tab::Slack, "Slack"), (Tab::Search, "Search")]),
            Some(team) if team.budget.is_some() => {
                tabs.extend([(Tab::LeftOut, left_out.as_str()), (Tab::Priority, "Priority")])
            }
            Some(_) => tabs.push((Tab::Priority, "Priority")),
        }
        widgets::tabs(ui, &mut self.tab, &tabs);
        if result.shares.len() > 1 && matches!(self.tab, Tab::Saving | Tab::Groups | Tab::Timeline) {
            let testers = result.shares.iter().map(|share| &share.tester).enumerate();
            widgets::combo(ui, "Tester", 110.0, &mut self.share, testers);
        }
        if self.reshaping.is_running() {
            ui.spinner();
        }
        if result.team.is_none() {
            let search = egui::RichText::new(widgets::sentence(&result.shares[0].search_in_words())).small().weak();
            widgets::at_right(ui, |ui| ui.add(egui::Label::new(search).truncate()));
        }
    }

    fn tab_content(&mut self, ui: &mut Ui, scene: &mut Scene, result: &Arc<ResultView>, version: Version) {
        let plan = &result.shares[self.share];
        match (self.tab, &result.team) {
            (Tab::Order, _) => {
                if let Some(reshape) = self.order.show(ui, scene, result, version) {
                    self.reshape(scene, result, reshape);
                }
            }
            (Tab::Saving, _) => figures::savings(ui, result, plan),
            (Tab::Groups, _) => {
                if let Some(wish) = self.groups.show(ui, scene, (version, self.share), plan) {
                    self.grant(scene, result, wish);
                }
            }
            (Tab::Timeline, _) => {
                let own_plan = plan.clone();
                let timeline =
                    self.timeline_view.get(&scene.workers, (version, self.share), move || Ok(own_plan.timeline()));
                if let Some(Ok(timeline)) = timeline
                    && self.timeline_view.is_current()
                {
                    self.timeline.show(ui, plan, &timeline);
                }
            }
            (Tab::Slack, _) => {
                if let Some(picked) = self.slack.show(ui, scene, result, self.limit) {
                    self.take("spend slack".into(), picked);
                }
            }
            (Tab::LeftOut, Some(team)) => figures::left_out(ui, team),
            (Tab::Priority, Some(team)) => figures::priority_plot(ui, team),
            (Tab::Search | Tab::LeftOut | Tab::Priority, _) => figures::search_plot(ui, &self.sightings),
        }
    }

    fn grant(&mut self, scene: &Scene, result: &Arc<ResultView>, wish: GroupWish) {
        match wish {
            GroupWish::Tie(key, choice) => self.reshape(scene, result, Reshape::Tie(self.share, key, choice)),
            GroupWish::Pin(key, member, position) => {
                let result = result.clone();
                self.search_again(scene, "pin", move || result.pinned(key, member, position).map(Arc::new));
            }
            GroupWish::Select(positions) => {
                self.order = OrderTab::with_selection(&Block { share: self.share, positions });
                self.tab = Tab::Order;
            }
        }
    }
}
