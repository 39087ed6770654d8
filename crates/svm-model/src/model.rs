//! A fitted model: plain data that knows nothing of its trainer.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, OnceLock},
};

use svm_gram::Scorer;
use svm_kernels::{Kernel, Points};

use crate::{
    Calibration, Error, Expansion, Kind, Label, Report, Result, Scaling, Task,
    error::{intact, require},
    label,
    schema::Schema,
};

/// The most classes that a model may have. Their pairs number 12 million.
pub const MAX_CLASSES: usize = 5_000;

/// A fitted support vector machine. Any number of threads may predict with it at once.
#[derive(Clone)]
pub struct Model {
    pub(crate) kind: Kind,
    pub(crate) classes: Vec<Label>,
    pub(crate) basis: Basis,
    pub(crate) expansion: Expansion,
    pub(crate) calibration: Option<Calibration>,
    pub(crate) report: Option<Report>,
    pub(crate) schema: Option<Schema>,
    pub(crate) notes: BTreeMap<String, String>,
}

/// Where a query's kernel values against the support vectors come from.
#[derive(Clone)]
pub(crate) enum Basis {
    Vectors(Vectors),
    /// The query holds them, in these `columns` of `width`.
    Given {
        columns: Vec<usize>,
        width: Option<usize>,
    },
}

#[derive(Clone)]
pub(crate) struct Vectors {
    pub kernel: Kernel,
    pub points: Arc<Points<'static>>,
    pub scaling: Option<Scaling>,
    scorer: OnceLock<Arc<Scorer>>,
}

impl Vectors {
    pub fn new(kernel: Kernel, points: Points<'static>, scaling: Option<Scaling>) -> Self {
        Self { kernel, points: points.into(), scaling, scorer: OnceLock::new() }
    }

    /// Built on first use, so that a model that is only saved or inspected never pays for it.
    pub fn scorer(&self, expansion: &Expansion) -> Result<&Scorer> {
        if let Some(scorer) = self.scorer.get() {
            return Ok(scorer);
        }
        let terms = expansion.terms().into_iter().map(|term| svm_gram::Term {
            output: term.output,
            start: term.vectors.start,
            coefficients: term.coefficients.to_vec(),
        });
        let biases = expansion.biases.clone();
        let scorer = Scorer::new(&self.kernel, self.points.clone(), terms.collect(), biases)?;
        Ok(self.scorer.get_or_init(|| Arc::new(scorer)))
    }
}

impl Model {
    /// `classes` is read only if the task is to classify.
    pub(crate) fn new(kind: Kind, classes: Vec<Label>, basis: Basis, expansion: Expansion) -> Self {
        let classes = match kind.task() {
            Task::Classify => classes,
            Task::Regress => Vec::new(),
            Task::Outliers => vec![1.into(), (-1).into()],
        };
        let (calibration, report, schema, notes) = Default::default();
        Self { kind, classes, basis, expansion, calibration, report, schema, notes }
    }

    /// The formulation that was solved. Its parameters are in the [`report`](Self::report).
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// What the model predicts.
    pub fn task(&self) -> Task {
        self.kind.task()
    }

    /// The classes, in the order that class indices refer to. A regression has none.
    pub fn classes(&self) -> &[Label] {
        &self.classes
    }

    /// The number of scores of a row: one for each of the [`pairs`](crate::pairs) of classes,
    /// or one for a regression.
    pub fn outputs(&self) -> usize {
        self.expansion.biases.len()
    }

    /// The kernel, with every parameter settled; `None` if the model was fitted on kernel values.
    pub fn kernel(&self) -> Option<&Kernel> {
        self.vectors().map(|vectors| &vectors.kernel)
    }

    /// The support vectors as the kernel sees them, which is after scaling; `None` if the model
    /// was fitted on kernel values.
    pub fn support_vectors(&self) -> Option<&Points<'static>> {
        self.vectors().map(|vectors| &*vectors.points)
    }

    /// The coefficients and biases.
    pub fn expansion(&self) -> &Expansion {
        &self.expansion
    }

    /// The scaling of columns, if there is any.
    pub fn scaling(&self) -> Option<&Scaling> {
        self.vectors()?.scaling.as_ref()
    }

    /// The parameters of the probabilities, if they were fitted.
    pub fn calibration(&self) -> Option<&Calibration> {
        self.calibration.as_ref()
    }

    /// How the fit ended. A LIBSVM file has no report.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// How the cells of a table become features, if the model was fitted on one.
    pub fn schema(&self) -> Option<&Schema> {
        self.schema.as_ref()
    }

    /// Stores a schema with the model, or removes it.
    pub fn set_schema(&mut self, schema: Option<Schema>) {
        self.schema = schema;
    }

    /// Texts of the caller's own that are saved with the model.
    pub fn notes(&self) -> &BTreeMap<String, String> {
        &self.notes
    }

    /// The [`notes`](Self::notes), to change.
    pub fn notes_mut(&mut self) -> &mut BTreeMap<String, String> {
        &mut self.notes
    }

    /// Gives the classes new names, in their present order.
    pub fn set_classes(&mut self, classes: Vec<Label>) -> Result<()> {
        require!(self.task() == Task::Classify, "a {} model has no classes to name", self.kind);
        let (given, needed) = (classes.len(), self.classes.len());
        require!(given == needed, "{given} names were given for {needed} classes");
        label::fault(&classes).map_or(Ok(()), |fault| Err(Error::Data(fault)))?;
        self.classes = classes;
        Ok(())
    }

    /// Replaces the support vectors by as many others, such as the same with renumbered columns.
    pub fn set_support_vectors(&mut self, points: Points<'static>) -> Result<()> {
        let (given, needed) = (points.len(), self.expansion.support.len());
        require!(given == needed, "{given} points were given for {needed} support vectors");
        let Basis::Vectors(vectors) = &mut self.basis else {
            return Err(Error::Data("a model fitted on kernel values holds no vectors".into()));
        };
        (vectors.points, vectors.scorer) = (points.into(), OnceLock::new());
        Ok(())
    }

    /// For the linear kernel, the vector w of each score = w·x + bias, x being a scaled row.
    /// They are dense or sparse as the support vectors are.
    pub fn linear_weights(&self) -> Result<Points<'static>> {
        match self.vectors().filter(|vectors| vectors.kernel == Kernel::linear()) {
            Some(vectors) => self.expansion.combine(&vectors.points),
            None => Err(Error::Data("only a model with the linear kernel has weights".into())),
        }
    }

    pub(crate) fn vectors(&self) -> Option<&Vectors> {
        match &self.basis {
            Basis::Vectors(vectors) => Some(vectors),
            Basis::Given { .. } => None,
        }
    }

    /// Checks that the parts of a loaded model fit together, so that no use of it can panic.
    pub(crate) fn checked(self) -> Result<Self> {
        let (task, classes) = (self.task(), self.classes.len());
        let classify = task == Task::Classify;
        intact(!classify || (1..=MAX_CLASSES).contains(&classes), "wrong number of classes")?;
        label::fault(&self.classes).map_or(Ok(()), |fault| Err(Error::Damaged(fault)))?;
        self.expansion.check(classify.then_some(classes))?;
        let count = match &self.basis {
            Basis::Vectors(Vectors { kernel, points, scaling, .. }) => {
                kernel.check_resolved()?;
                intact(scaling.iter().all(Scaling::is_valid), "the scaling is invalid")?;
                points.len()
            }
            Basis::Given { columns, width } => {
                let width = width.unwrap_or(usize::MAX).min(i32::MAX as usize);
                let known = columns.iter().all(|&column| column < width);
                intact(known, "a support vector is no training row")?;
                columns.len()
            }
        };
        intact(count == self.expansion.support.len(), "wrong number of support vectors")?;
        intact(
            self.calibration.iter().all(|calibration| calibration.suits(task, classes)),
            "the probabilities' parameters do not suit the model",
        )?;
        let describes = |report: &Report| {
            report.formulation.kind() == self.kind
                && report.class_weights.len() == if classify { classes } else { 0 }
                && report.outcomes.len() == self.outputs()
        };
        intact(self.report.iter().all(describes), "the report describes another model")?;
        Ok(self)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("kind", &self.kind)
            .field("kernel", &self.kernel().map(Kernel::to_string))
            .field("classes", &self.classes)
            .field("support_vectors", &self.expansion.support.len())
            .finish_non_exhaustive()
    }
}
