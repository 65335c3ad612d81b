//! The probe against mock servers, for the faults that real ones do not have on demand. tests/cli
//! runs it against real servers.
//!
//! Whatever address the probe asks for, the network of these tests connects to loopback.

mod addresses;
mod credentials;
mod faults;
mod fixture;
mod limits;
mod sign_in;
