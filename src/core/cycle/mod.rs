//! The testing of one build by a team.
