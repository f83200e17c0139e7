# What two people change in their profiles between the nights.
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX vcard: <http://www.w3.org/2006/vcard/ns#>

WITH <http://vitro.mannlib.cornell.edu/default/vitro-kb-2>
DELETE { ?person rdfs:label "Oduyaa, Tunde"@en-US . ?name vcard:familyName "Oduyaa"@en-US }
INSERT { ?person rdfs:label "Oduya, Tunde"@en-US . ?name vcard:familyName "Oduya"@en-US }
WHERE { ?person rdfs:label "Oduyaa, Tunde"@en-US . ?name vcard:familyName "Oduyaa"@en-US } ;

WITH <http://vitro.mannlib.cornell.edu/default/vitro-kb-2>
DELETE { ?title vcard:title ?old }
INSERT { ?title vcard:title "Senior Lecturer"@en-US }
WHERE { ?card vcard:hasName/vcard:familyName "Halloway"@en-US ; vcard:hasTitle ?title . ?title vcard:title ?old }
