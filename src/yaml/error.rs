//! Why a text cannot be read as YAML, and the limits on its size.

/// The largest text that is read.
pub const MAX_BYTES: usize = 32 << 20;
/// The most values in one document. In memory, each takes up to 300 bytes however short its text is.
pub const MAX_VALUES: usize = 1_000_000;
/// The deepest nesting of lists and mappings.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}; {}", cause.remedy())]
pub struct Error {
    pub line: usize,
    /// In bytes from the start of the text.
    pub offset: usize,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("this is not YAML ({0})")]
    Syntax(String),
    #[error("a tab is used to indent")]
    Tab,
    #[error("this line has a no-break space, as in text copied from a web page")]
    NoBreakSpace,
    #[error("this is a template, not YAML")]
    Template,
    #[error("this key is already set on line {first_line}")]
    DuplicateKey { first_line: usize },
    #[error("a key is a list or a mapping")]
    ComplexKey,
    #[error("the value of the merge key << is not a mapping")]
    Merge,
    #[error("a tag is unknown or does not fit its value")]
    Tag,
    #[error("a number is not finite")]
    NotFinite,
    #[error("a second document starts here")]
    SecondDocument,
    #[error("the text is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the document has more than {MAX_VALUES} values")]
    TooManyValues,
    #[error("values are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("aliases expand without end, or to many times the text's size")]
    Aliases,
}

impl Cause {
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Syntax(_) => "check the indentation and the quotes",
            Self::Tab => "use spaces",
            Self::NoBreakSpace => "replace it with a normal space",
            Self::Template => "use its output, such as that of `helm template`",
            Self::DuplicateKey { .. } => "keep one",
            Self::ComplexKey => "quote a value that starts with {{",
            Self::Merge => "give it an alias of a mapping",
            Self::Tag => "quote a value that starts with !",
            Self::NotFinite => "write a finite one, or quote it",
            Self::SecondDocument => "LibreChat reads one, so remove the ---",
            Self::TooLarge => "split it",
            Self::TooManyValues => "split it into several documents",
            Self::TooDeep => "flatten them",
            Self::Aliases => "write the values out",
        }
    }
}

impl Error {
    pub fn at(text: &str, offset: usize, cause: Cause) -> Self {
        Self { line: line_at(text, offset), offset, cause }
    }
}

pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}
