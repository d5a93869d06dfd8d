# A lecture is numbered by its file name, and may be left out: see docs/own-course.md.
# Paths start at the course folder. List only what `svmlib init` copies.
format: jb-book
root: book/index
parts:
  - caption: The widest margin
    numbered: 2
    chapters:
      - file: lectures/01_perceptron
      - file: lectures/02_optimal_hyperplane
      - file: lectures/03_primal
  - caption: Duality
    numbered: 2
    chapters:
      - file: lectures/04_convexity
      - file: lectures/05_kkt
      - file: lectures/06_dual
  - caption: Kernels and slack
    numbered: 2
    chapters:
      - file: lectures/07_kernels
      - file: lectures/08_gaussian_kernel
      - file: lectures/09_slack
      - file: lectures/10_hinge_loss
  - caption: Generalisation
    numbered: 2
    chapters:
      - file: lectures/11_model_selection
      - file: lectures/12_vc_bound
      - file: lectures/13_margin_and_srm
  - caption: Practice
    numbered: 2
    chapters:
      - file: lectures/14_solvers
      - file: lectures/15_capstone
  - caption: Electives
    numbered: 2
    chapters:
      - file: lectures/16_feature_spaces
      - file: lectures/17_probabilities
      - file: lectures/18_regression_and_novelty
      - file: lectures/19_why_bounds_hold
      - file: lectures/20_margins_today
  - caption: Homework and reference
    chapters:
      - file: book/schedule
      - file: book/homework
      - file: book/troubleshooting
      - file: book/formulas
      - file: book/glossary
      - file: book/notation
      - file: book/api
      - file: book/bibliography
