title: spacy_c2r
description: Trains and packages the discourse pipelines. docs/training.md walks through it.

vars:
  # -1 is the CPU.
  gpu: -1
  # An address, or a local copy: a tar archive or a checkout.
  gum: https://github.com/amir-zeldes/gum/archive/72ce5ac14978a324c2fd18d49484e65292cbe316.tar.gz
  gum_checksum: b67eced950729ea0fa5992f0f7541aa86925e41f8196b36e2010c91eae1c6326
  # An address or a local folder that has train.zip, validation.zip and test.zip.
  news_discourse: https://raw.githubusercontent.com/prafulla77/Discourse_Profiling/2005fe337d782bc98061bea6e66c11e7b7861915/data
  news_discourse_checksum: 716e7bf774fcff95c1cc6bf19b4c965ce828ca06ae6733331aeca1d029f88419
  # For xx_c2rnet. Each is an address, or a local archive or folder that has the treebank's files.
  rrg: https://raw.githubusercontent.com/tchewik/bilingualrsp/d11e9a3/data/RRG.zip
  rrg_checksum: 0c6e1baec41c7cc1aec0d81b1461090a4280467f644dfa0df5fa189aed34a632
  gcdt: https://github.com/logan-siyao-peng/GCDT/archive/6846a7e21a3a91f29e1376fe4a0f27c4810f2f51.tar.gz
  gcdt_checksum: 85a4bd6cc7e4e2baebac3b816cfa1fec4486826ac11e2be5826ad239ef75cef5
  potsdam: https://github.com/PeterBourgonje/pcc2.2/archive/8fdbe67ead5d33886f913f2416ba3f56ed6069e5.tar.gz
  potsdam_checksum: 1b444220cb1814360d0db3632d62ff7706d296d6c711a618ab9f5df90b09706b
  # What `evaluate` scores. Keep `test` for a finished model.
  split: dev
  version: 1.0.0
  # Config overrides: for every run of `spacy train`, for the encoder that `adapt` and those runs
  # share, and for `adapt`, `distil` and `train-xx`.
  overrides: ""
  accurate_encoder: ""
  joint_overrides: ""
  # training/en_c2rnet/adapt/model-last, to train the heads over what `adapt` made.
  adapted: "null"

  # For `label` and `distil`: any raw texts, the pipeline that labels them, and the new one's name.
  texts: corpus/news_discourse/train.jsonl
  teacher: en_c2rnet
  student: en_c2rnet_fast

  # For the `treebank` command. The name starts with the language's code.
  treebank: treebank
  name: xx_treebank
  encoder: FacebookAI/xlm-roberta-base
  # A trained pipeline, such as en_c2rnet_fast, whose encoder and heads to start from.
  start_from: none
  # Whether to keep that pipeline's English content branch.
  content: true
  epochs: 12
  # Passes over the treebank that first adapt the encoder. 0 leaves it as it is.
  adapt_epochs: 0

  # For the `paper` workflow; see docs/paper.md. The name is its folder in training/ and metrics/.
  paper_name: paper
  # The folder of LDC2002T07, to run on RST-DT instead of GUM, and the names of its dev documents.
  rst_dt: none
  rst_dt_dev: configs/paper/rst_dt_dev.txt
  # Configs in configs/paper/. NAME:N gives one of them its own number of seeds.
  paper_variants: baseline one_hot c2rnet roberta_baseline two_encoders
  paper_seeds: 3
  paper_epochs: 150
  # NAME or NAME@REVISION. roberta_baseline and two_encoders use the second.
  paper_encoder: google-t5/t5-large@150ebc2c4b72291e770f58e6057481c8d2ed331a
  paper_rst_encoder: FacebookAI/roberta-large@722cf37b1afa9454edce342e7895e588b6ff1d59
  # Config overrides for the parsers alone. On the command line, start the value with a space.
  paper_overrides: ""

directories: [assets, corpus, training, metrics]

workflows:
  all: [fetch, convert, segmenter, profiler, parser, label, distil, package, evaluate]
  accurate: [fetch, convert, segmenter, profiler, parser, package, evaluate]
  fast: [fetch, convert, label, distil, package, evaluate]
  multilingual: [fetch, convert, fetch-xx, convert-xx, train-xx, package-xx]
  paper: [fetch, convert, paper-runs]

commands:
  - name: fetch
    help: Fetch GUM and NewsDiscourse, unless verified copies are in assets/ already.
    script:
      - python -m spacy_c2r.training fetch gum "${vars.gum}" ${vars.gum_checksum}
      - >-
        python -m spacy_c2r.training fetch news_discourse "${vars.news_discourse}"
        ${vars.news_discourse_checksum}

  - name: convert
    help: Write both corpora as JSON records.
    script:
      - python -m spacy_c2r.training convert gum
      - python -m spacy_c2r.training convert news_discourse
    deps: [assets/gum, assets/news_discourse]
    outputs: [corpus/gum, corpus/news_discourse]

  - name: adapt
    help: Train a LoRA adapter for the encoder of en_c2rnet.
    script:
      - >-
        python -m spacy_c2r.training joint --gpu-id ${vars.gpu} configs/adapt.cfg
        training/en_c2rnet/adapt ${vars.accurate_encoder} ${vars.joint_overrides}
    deps: [configs/adapt.cfg, corpus/gum, corpus/news_discourse]
    outputs: [training/en_c2rnet/adapt/model-last]

  - name: segmenter
    help: Train the EDU segmenter of en_c2rnet.
    script:
      - >-
        python -m spacy train configs/segmenter.cfg --output training/en_c2rnet/segmenter
        --gpu-id ${vars.gpu} --paths.adapted ${vars.adapted}
        ${vars.accurate_encoder} ${vars.overrides}
    deps: [configs/segmenter.cfg, corpus/gum]
    outputs: [training/en_c2rnet/segmenter/model-best]

  - name: profiler
    help: Train the content profiler of en_c2rnet.
    script:
      - >-
        python -m spacy train configs/profiler.cfg --output training/en_c2rnet/profiler
        --gpu-id ${vars.gpu} --paths.adapted ${vars.adapted}
        ${vars.accurate_encoder} ${vars.overrides}
    deps: [configs/profiler.cfg, corpus/news_discourse]
    outputs: [training/en_c2rnet/profiler/model-best]

  - name: parser
    help: Train the RST parser of en_c2rnet.
    script:
      - >-
        python -m spacy train configs/c2rnet.cfg --output training/en_c2rnet/parser
        --paths.segmenter training/en_c2rnet/segmenter/model-best
        --paths.profiler training/en_c2rnet/profiler/model-best
        --gpu-id ${vars.gpu} --paths.adapted ${vars.adapted}
        ${vars.accurate_encoder} ${vars.overrides}
    deps:
      - configs/c2rnet.cfg
      - corpus/gum
      - training/en_c2rnet/segmenter/model-best
      - training/en_c2rnet/profiler/model-best
    outputs: [training/en_c2rnet/parser/model-best]

  - name: label
    help: Label raw texts with the teacher.
    script:
      - >-
        python -m spacy_c2r parse "${vars.texts}" --model "${vars.teacher}" --gpu-id ${vars.gpu}
        --output corpus/labelled-${vars.student}.jsonl

  - name: distil
    help: Train a small encoder whole, with light heads, on those labels and then on gold.
    script:
      - >-
        python -m spacy_c2r.training joint --gpu-id ${vars.gpu} configs/fast.cfg
        training/${vars.student}/distil --paths.labelled corpus/labelled-${vars.student}.jsonl
        ${vars.joint_overrides}
    deps:
      - configs/fast.cfg
      - corpus/gum
      - corpus/news_discourse
      - corpus/labelled-${vars.student}.jsonl
    outputs:
      - training/${vars.student}/distil/model-last

  - name: package
    help: Calibrate each pipeline that is trained on dev, and write it as a distribution.
    script:
      - >-
        python -m spacy_c2r.training package pipelines en_c2rnet ${vars.student}
        --version ${vars.version} --dev corpus/gum/dev.jsonl corpus/news_discourse/dev.jsonl

  - name: evaluate
    help: Score the packaged pipelines.
    script:
      - >-
        python -m spacy_c2r.training score pipelines en_c2rnet ${vars.student} --gpu-id ${vars.gpu}
        --corpora corpus/gum/${vars.split}.jsonl corpus/news_discourse/${vars.split}.jsonl

  - name: fetch-xx
    help: Fetch the Russian, Chinese and German treebanks.
    script:
      - python -m spacy_c2r.training fetch rrg "${vars.rrg}" ${vars.rrg_checksum}
      - python -m spacy_c2r.training fetch gcdt "${vars.gcdt}" ${vars.gcdt_checksum}
      - python -m spacy_c2r.training fetch potsdam "${vars.potsdam}" ${vars.potsdam_checksum}

  - name: convert-xx
    help: Write them as JSON records.
    script:
      - python -m spacy_c2r.training convert rrg
      - python -m spacy_c2r.training convert gcdt
      - python -m spacy_c2r.training convert potsdam
    deps: [assets/rrg, assets/gcdt, assets/potsdam]
    outputs: [corpus/rrg, corpus/gcdt, corpus/potsdam]

  - name: train-xx
    help: Train the heads of xx_c2rnet, and its adapter if the config has one.
    script:
      - >-
        python -m spacy_c2r.training joint --gpu-id ${vars.gpu} configs/multilingual.cfg
        training/xx_c2rnet/adapt ${vars.joint_overrides}
    deps:
      - configs/multilingual.cfg
      - corpus/gum
      - corpus/news_discourse
      - corpus/rrg
      - corpus/gcdt
      - corpus/potsdam
    outputs: [training/xx_c2rnet/adapt/model-last]

  - name: package-xx
    help: Calibrate xx_c2rnet on dev, write it as a distribution, and score it.
    script:
      - >-
        python -m spacy_c2r.training package pipelines xx_c2rnet --version ${vars.version}
        --dev corpus/gum/dev.jsonl corpus/news_discourse/dev.jsonl corpus/rrg/dev.jsonl
        corpus/gcdt/dev.jsonl
      - >-
        python -m spacy_c2r.training score pipelines xx_c2rnet --gpu-id ${vars.gpu}
        --corpora corpus/gum/${vars.split}.jsonl corpus/news_discourse/${vars.split}.jsonl
        corpus/rrg/${vars.split}.jsonl corpus/gcdt/${vars.split}.jsonl
        corpus/potsdam/${vars.split}.jsonl

  - name: treebank
    help: Check your own folder of rs3 or .dis files, then train, package and score a pipeline.
    script:
      - >-
        python -m spacy_c2r.training treebank "${vars.treebank}" ${vars.name}
        --encoder "${vars.encoder}" --start-from "${vars.start_from}"
        --content ${vars.content} --epochs ${vars.epochs}
        --adapt-epochs ${vars.adapt_epochs} --gpu-id ${vars.gpu}
      - >-
        python -m spacy train training/${vars.name}/segmenter.cfg
        --output training/${vars.name}/segmenter --gpu-id ${vars.gpu} ${vars.overrides}
      - >-
        python -m spacy train training/${vars.name}/parser.cfg
        --output training/${vars.name}/parser --gpu-id ${vars.gpu} ${vars.overrides}
      - >-
        python -m spacy_c2r.training package packages ${vars.name}
        --version ${vars.version} --dev corpus/${vars.name}/dev.jsonl
      - >-
        python -m spacy_c2r evaluate packages/${vars.name}/${vars.name}/data
        corpus/${vars.name}/${vars.split}.jsonl --cache --gpu-id ${vars.gpu}
        --overwrite --output metrics/${vars.name}/${vars.split}.json

  - name: paper-runs
    help: Train the paper's variants that are not finished yet, and write its tables.
    script:
      - >-
        python -m spacy_c2r.paper ${vars.paper_name} --variants ${vars.paper_variants}
        --seeds ${vars.paper_seeds} --epochs ${vars.paper_epochs}
        --encoder "${vars.paper_encoder}" --rst-encoder "${vars.paper_rst_encoder}"
        --rst-dt "${vars.rst_dt}" --rst-dt-dev "${vars.rst_dt_dev}" --gpu-id ${vars.gpu}
        --overrides="${vars.overrides}" --parser-overrides="${vars.paper_overrides}"
