"""Tree diagrams as Graphviz DOT, and charts as Plotly figure dictionaries."""
