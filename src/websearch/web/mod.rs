//! Downloads pages and extracts their text. Neither the URL nor the page is trusted.

mod address;
mod article;
mod boilerplate;
mod error;
mod extract;
mod fetcher;
mod limits;
mod markup;
pub mod pdf;
mod robots;
mod text_size;

pub use address::AddressGuard;
pub use article::Format;
pub use error::PageError;
pub use extract::{Page, extract};
pub use fetcher::{Fetcher, read_at_most};
